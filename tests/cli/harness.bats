#!/usr/bin/env bats
# Google Benchmark, and with it what all harnesses share: selection, limits, errors and --against.

load ../common
load frameworks

setup_file() {
    export OBJECT=$BATS_FILE_TMPDIR/cases.o
    g++ -E -x c++ -include benchmark/benchmark.h /dev/null &>/dev/null || return 0
    g++ -O1 -c -o "$OBJECT" "$FRAMEWORKS/google_benchmark.cpp"
}

setup() {
    [[ -f $OBJECT ]] || skip "Google Benchmark is not installed"
    cd "$BATS_TEST_TMPDIR" || return
    build 10000
    suite google-benchmark ./cases
}

# build ROUNDS
build() {
    work "$1"
    g++ -o cases "$OBJECT" work.o -lbenchmark -pthread
}

@test "each case counts one iteration without set-up and pauses, repeats, and fails alone" {
    irgrind bench -o base
    assert_equal "$(names base)" "b/sum b/paused/1000 b/paused/3000"
    assert_count base b/sum 20001 40
    assert_count base b/paused/1000 4002 60
    assert_count base b/paused/3000 12002 60
    assert_equal "$(field base b/sum parent) $(field base b/sum definition.harness)" "b google-benchmark"
    build 11000
    irgrind bench -o a-folder-with-a-longer-name
    assert_only_regression base a-folder-with-a-longer-name b/sum checksum
}

@test "iterations, threads and a pool's work are counted per iteration, in the profile too" {
    suite google-benchmark ./cases 'env: {CASES: shapes}'
    irgrind bench -o out --filter='b/*ed/*:*' --filter='b/odd*' --filter=b/pooled
    assert_count out b/fixed/iterations:7 10001 10
    assert_equal "$(field out b/fixed/iterations:7 iterations)" 7
    assert_count out b/timed/min_time:0.000 10001 10
    assert_count out b/shared/threads:2 10001 40
    assert_count out 'b/odd<a[1]> (x|y)' 10001 40
    assert_count out b/summed/repeats:3 10001 40
    assert_count out b/pooled 100001 600
    assert_equal "$(sed -n 's/^totals: //p' "out/$(field out b/fixed/iterations:7 profile)")" \
        "$(field out b/fixed/iterations:7 instructions)"
    run -0 irgrind report "out/$(field out b/fixed/iterations:7 profile)"
    assert_contains "$output" 10,001
}

@test "rounding hides no growth, and a case that times its own child is an error" {
    cat >batch.cpp <<'END'
#include <benchmark/benchmark.h>
#include <cstdlib>
extern "C" void checksum(long);
extern "C" const long checksum_rounds;
static void bytes(benchmark::State &s) { while (s.KeepRunningBatch(1 << 16)) checksum(checksum_rounds); }
static void child(benchmark::State &s) { for (auto _ : s) s.SetIterationTime(1 + system("true")); }
BENCHMARK(bytes);
BENCHMARK(child)->UseManualTime();
BENCHMARK_MAIN();
END
    g++ -c batch.cpp
    OBJECT=batch.o build 10000
    run -2 irgrind bench -o base
    assert_contains "$(field base b/child/manual_time error)" 'times itself and starts a process'
    irgrind bench -o base --filter=b/bytes
    run -0 irgrind gate base base
    OBJECT=batch.o build 11000
    irgrind bench -o candidate --filter=b/bytes
    run -1 irgrind gate base candidate
    assert_contains "$output" 'Before rounding, 0.30'
}

@test "a case that runs for a set time or beside others is refused, and one that only reads the clock is not" {
    cat >timed.cpp <<'END'
#include <benchmark/benchmark.h>
#include <chrono>
extern "C" void checksum(long);
static auto now() { return std::chrono::steady_clock::now(); }
static void timed(benchmark::State &s)
{
    for (auto _ : s)
        for (auto end = now() + std::chrono::milliseconds(5); now() < end;) checksum(10000);
}
static void logs(benchmark::State &s) { for (auto _ : s) for (int i = 0; i < 9; i++) now(), checksum(10000); }
BENCHMARK(timed);
BENCHMARK(logs);
static void sized(benchmark::State &s) { for (auto _ : s) checksum(s.range(0)); s.SetComplexityN(s.range(0)); }
BENCHMARK(sized)->Arg(8)->Arg(64)->Complexity();
int main(int argc, char **argv)
{
    const bool counts = argc > 3;
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks(counts && getenv("OWN") ? "sized" : benchmark::GetBenchmarkFilter());
}
END
    g++ -c timed.cpp
    OBJECT=timed.o build 10000
    irgrind bench -o out
    assert_equal "$(field out b/timed time_boxed) $(field out b/logs time_boxed)" "found null"
    run -2 irgrind gate out out
    assert_contains "$output" 'count the same. Give it a fixed number of rounds'
    suite google-benchmark ./cases 'time-boxed: true'
    irgrind bench -o out
    run -0 irgrind gate out out

    suite google-benchmark ./cases 'env: {OWN: 1}'
    run -2 irgrind bench -o out --filter=b/logs
    assert_contains "$output" 'did not run just the case that it was asked for'
}

@test "a case whose iterations cannot be found gets the framework's figure, and says so" {
    suite google-benchmark ./cases 'env: {CASES: shapes}'
    run -0 irgrind bench -o base --filter='b/hidden*' --filter=b/forks
    assert_contains "$output" "the framework's own figure"
    assert_count base b/hidden/iterations:100/repeats:2 20001 60
    assert_count base b/forks $((1000001 + 1000000)) 10000 # a fork takes a virtual millisecond
    build 11000
    irgrind bench -o out --filter='b/hidden*' --filter=b/forks
    assert_only_regression base out b/hidden/iterations:100/repeats:2
    assert_contains "$(jq -r '.benchmarks[0].notes[]' gate.json)" "the framework's own figure"
    run -2 irgrind bench -o out --off=clock --filter='b/hidden*'
    assert_contains "$output" "without the lever \`clock\`"
}

@test "a count does not depend on the cases before it" {
    suite google-benchmark ./cases 'env: {CASES: heap}'
    irgrind bench -o both --filter='b/*ts' --filter=b/allocates
    irgrind bench -o alone --filter=b/allocates
    assert_equal "$(names both)" "b/fragments b/allocates"
    assert_equal "$(field alone b/allocates instructions)" "$(field both b/allocates instructions)"
}

@test "--list, --filter and --shard select cases, between one setup and one teardown" {
    suite google-benchmark ./made 'setup: cp cases made; echo up >>log' 'teardown: rm made; echo down >>log'
    run -0 irgrind bench --list --filter='*paused*'
    assert_equal "$output" $'b/paused/1000\nb/paused/3000'
    run -2 irgrind bench --filter=b/absent -o out
    assert_contains "$output" "no benchmark's name matches 'b/absent'"
    irgrind bench --shard=1/2 -o shards/1
    irgrind bench --shard=2/2 -o shards/2
    assert_equal "$(xargs <log)" "up down up down up down up down"
    assert_equal "$({ names shards/1 && names shards/2; } | xargs -n1 | sort | xargs)" \
        "b/paused/1000 b/paused/3000 b/sum"
    irgrind bench --filter=b/sum -o part
    run -2 irgrind gate part shards
    assert_contains "$output" "--filter or --shard left it out"
    run -2 irgrind gate shards part
    assert_contains "$output" "It is missing from the candidate"
    irgrind gate --allow-missing shards part
}

@test "limits hold for each case, or for those that a glob names; --accept names a case or all" {
    irgrind bench -o base --seeds=2
    build 11000
    suite google-benchmark ./cases 'threshold: 50%' 'functions: {checksum: 20%}' \
        'cases: {"*": {floor: 3}, "paused/*": {max: 5000, threshold: 1%}, sum: {functions: {checksum: 5%}}}'
    irgrind bench -o out --seeds=2
    assert_equal "$(jq -c '[.benchmarks[] | [.threshold, .floor, .max, .functions]]' out/results.json)" \
        '[["50%",3,null,{"checksum":"5%"}],["1%",3,5000,null],["1%",3,5000,null]]'
    run -1 irgrind gate --format=json:gate.json base out
    assert_equal "$(jq -c '[.benchmarks[] | select(.status == "regressed").name]' gate.json)" \
        '["b/sum","b/paused/3000"]'
    for name in b/sum b; do
        run -1 irgrind gate --format=json:gate.json --accept=$name base out
        assert_equal "$(jq -r '.benchmarks[] | select(.status == "accepted").name' gate.json)" b/sum
    done

    suite google-benchmark ./cases 'cases: {absent: {max: 1}}'
    run -2 irgrind bench -o out --filter=b/sum
    assert_contains "$output" "has no case that matches \`absent\`"
    suite google-benchmark './cases --benchmark_filter=sum' 'functions: {scan: 1%}'
    run -2 irgrind bench -o out
    assert_contains "$output" "counted no function in any case that matches \`scan\`"
}

@test "a case that fails, crashes or has a namesake is an error, and so is having none" {
    suite google-benchmark './cases --benchmark_filter=sum\|refuses\|aborts\|twin' 'env: {CASES: faults}'
    run -2 irgrind bench -o out
    assert_count out b/sum 20001 40
    assert_equal "$(field out b/refuses error)" "failed: no input"
    assert_contains "$(field out b/aborts error)" "signal 6"
    assert_contains "$(field out b/twin error)" "two cases"

    suite google-benchmark './cases --benchmark_filter=absent'
    run -2 irgrind bench -o none
    assert_contains "$(field none b error)" "has no case"
    suite google-benchmark 'echo word'
    run -2 irgrind bench -o other
    assert_contains "$output" "wrote no report"
    suite google-benchmark "[sh, -c, './cases --benchmark_filter=sum --benchmark_min_time=0']"
    run -2 irgrind bench -o other
    assert_contains "$output" "must pass its arguments on"

    suite google-benchmark ./cases
    irgrind bench -o good --filter=b/sum
    run -2 irgrind gate --allow-missing none good
    assert_contains "$output" "The base failed: has no case"
    irgrind gate --accept=b none good
}

@test "a suite's mistakes are refused" {
    suite google-bench ./cases
    run -2 irgrind bench --list
    assert_contains "$output" "irgrind.yml:3:14: 'google-bench' is no harness; write "
    suite google-benchmark ./cases 'collect: sum'
    run -2 irgrind bench --list
    assert_contains "$output" "remove \`collect\`"
    suite none ./cases 'cases: {sum: {max: 1}}'
    run -2 irgrind bench --list
    assert_contains "$output" "no \`harness\`"
    suite google-benchmark ./cases 'cases: {sum: {seeds: 2}}'
    run -2 irgrind bench --list
    assert_contains "$output" "not \`seeds\`"
}

@test "gate --against compares cases, caches them, and counts the base by a new harness" {
    export GIT_CONFIG_GLOBAL=/dev/null EMAIL=test@example.org GIT_AUTHOR_NAME=Test GIT_COMMITTER_NAME=Test
    mkdir project && cd project
    git init -q -b main
    cp "$OBJECT" cases.o
    echo 10000 >rounds
    echo cases >.gitignore
    local line="build: gcc -DROUNDS=\$(cat rounds) -o cases cases.o '$FRAMEWORKS/work.c' -lbenchmark -lstdc++"
    suite none './cases --benchmark_filter=sum\|1000 --benchmark_min_time=0.0001'
    echo "$line" >>irgrind.yml
    git add -A && git commit -qm Base
    suite google-benchmark './cases --benchmark_filter=sum\|1000'
    echo "$line" >>irgrind.yml
    run -0 irgrind gate --against main --cache ../cache
    assert_contains "$output" "2 unchanged"
    git commit -qam Harness

    echo 11000 >rounds
    run -1 irgrind gate --against main --cache ../cache
    run -1 irgrind gate --against main --cache ../cache --format=json:../gate.json
    assert_contains "$output" "using the cached counts"
    assert_equal "$(jq -c '[.benchmarks[] | [.name, .delta]]' ../gate.json)" \
        '[["b/sum",2000],["b/paused/1000",0]]'

    # A filter that drops the case which grew.
    sed -i 's/=sum[\\|]*1000/=1000/' irgrind.yml
    run -2 irgrind gate --against main --cache ../cache
    assert_contains "$output" $'b/sum\nIt is missing from the candidate'
    run -0 irgrind gate --against main --cache ../cache --allow-missing
    assert_contains "$output" "1 missing"
}
