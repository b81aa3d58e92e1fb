#!/usr/bin/env bats
# Catch2 and GoogleTest, and Google Benchmark in other versions and builds.

load ../common
load frameworks

CONDA=$ROOT/build/cpp-frameworks
CONDA_FLAGS=(-I"$CONDA/include" -L"$CONDA/lib" "-Wl,-rpath,$CONDA/lib")

needs_conda() {
    [[ -d $CONDA ]] || skip "scripts/test --all-platforms installs the newer frameworks"
}

needs_header() {
    g++ -E -x c++ -include "$1" /dev/null &>/dev/null || skip "there is no $1"
}

# both_sides SOURCE FLAG...: builds ./cases, and ./slower with 10% more work in checksum.
both_sides() {
    g++ -O1 -c -o cases.o -I"$CONDA/include" "$FRAMEWORKS/$1"
    shift
    work 10000 && g++ -o cases cases.o work.o "$@"
    work 11000 && g++ -o slower cases.o work.o "$@"
}

@test "Catch2: each benchmark counts one iteration without its set-up, and fails alone" {
    needs_conda
    both_sides catch2.cpp "${CONDA_FLAGS[@]}" -lCatch2Main -lCatch2
    local test='b/sums, <odd> & "[quoted]" *'
    suite catch2 ./cases
    irgrind bench -o base --filter='b/sums*'
    assert_equal "$(names base)" "$test/sum $test/prepared/scan $test/sizes/scan $test/sizes/scan#2"
    assert_count base "$test/sum" 20001 10
    assert_count base "$test/prepared/scan" 6001 10
    assert_count base "$test/sizes/scan#2" 41 10
    assert_equal "$(jq -c .run.skipped base/results.json)" '["b/small/scan"]'
    mv slower cases
    irgrind bench -o out --filter='b/sums*'
    assert_only_regression base out "$test/sum" checksum

    suite catch2 './cases [faults]'
    run -2 irgrind bench -o out
    assert_contains "$output" "the test case 'fails' fails"
}

@test "GoogleTest: each test counts its body alone, also when stripped, and a failure is an error" {
    needs_header gtest/gtest.h
    both_sides gtest.cpp -lgtest_main -lgtest -pthread
    suite gtest './cases --gtest_filter=Threads.*'
    irgrind bench -o out
    assert_equal "$(field out b/Threads.Joined doubts)" null
    assert_contains "$(field out b/Threads.Detached doubts)" 'waits for none'

    echo '#include <gtest/gtest.h>
int main(int c, char **v) { testing::InitGoogleTest(&c, v); testing::GTEST_FLAG(filter) = "Sizes*"; return RUN_ALL_TESTS(); }' >main.cpp
    g++ -o filtered main.cpp cases.o work.o -lgtest -pthread
    suite gtest ./filtered
    run -2 irgrind bench -o out
    assert_contains "$output" 'did not run just the case that it was asked for'

    suite gtest './cases --gtest_filter=-Faults.*:Threads.*'
    irgrind bench -o base
    assert_equal "$(names base)" "b/Work.Sum b/Sizes/Prepared.Scan/0 b/Sizes/Prepared.Scan/1"
    assert_count base b/Work.Sum 20001 10
    assert_count base b/Sizes/Prepared.Scan/1 6001 20
    mv slower cases
    irgrind bench -o out
    assert_only_regression base out b/Work.Sum checksum
    run -0 irgrind gate base base
    assert_contains "$output" "not measured: b/Work.Skips."

    strip cases
    suite gtest ./cases
    run -2 irgrind bench -o out --filter=b/Work.Sum --filter=b/Faults.Fails
    assert_contains "$output" "no input"
    assert_count out b/Work.Sum 22001 4000
    assert_equal "$(field out b/Work.Sum reported)" true
}

@test "Google Benchmark 1.9, which executes itself again, counts the same" {
    needs_conda
    both_sides google_benchmark.cpp "${CONDA_FLAGS[@]}" -lbenchmark -pthread
    suite google-benchmark ./cases
    irgrind bench -o base --filter=b/sum --filter=b/paused/1000
    assert_count base b/sum 20001 40
    assert_count base b/paused/1000 4002 60
    assert_equal "$(field base b/sum iterations)" 1
}
