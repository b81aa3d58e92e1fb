#!/usr/bin/env bats
# Client requests, function patterns, dumps and monitor commands.
# shellcheck disable=SC2154 # `run` sets stderr

load ../common
load plugin

setup() {
    cd "$BATS_TEST_TMPDIR" && build regions.c
}

both() {
    profile "$@"
    callgrind "$@"
    assert_equal "$(echo out*)" "$(echo stock* | sed s/stock/out/g)"
}

@test "toggle requests count what they do under callgrind" {
    for record in flat graph stacks; do
        both_options=(--collect-atstart=no ./program toggles)
        profile --record=$record "${both_options[@]}"
        expect '0 210' self outside first
    done
    callgrind "${both_options[@]}"
    expect_as_callgrind '' total
}

@test "dump and zero requests write callgrind's parts" {
    both ./program dumps
    expect_of out.1 '0 21 0' self outside first second
    expect_of out.2 '0 0 41' self outside first second
    expect_of out '11 0 0' self outside first second
    grep -qx 'desc: Trigger: Client Request' out.1
    grep -qx 'desc: Trigger: Client Request: a label' out.2
    grep -qx 'part: 3' out
    needs_callgrinds_calls
    expect_as_callgrind .1 total
    expect_as_callgrind .2 total
}

@test "a dump while calls are open leaves self costs right in both annotate programs" {
    profile ./program dumps
    for annotate in callgrind_annotate irgrind_annotate; do
        run -0 $annotate --threshold=100 --show-percs=no --auto=no out.2
        assert_equal "$(awk '/:second/ { print $1 }' <<<"$output")" 41
        assert_equal "$(awk '/:main/ && $1 != "." { sum += $1 } END { print sum + 0 }' <<<"$output")" 0
    done
}

@test "a dump is whole when its request returns" {
    profile ./program reads_its_dump
}

@test "--combine-dumps writes the parts to one file" {
    both --combine-dumps=yes ./program dumps
    assert_equal "$(grep '^part:' out | xargs)" 'part: 1 part: 2 part: 3'
    expect '11 21 41' self outside first second
}

@test "switching instrumentation keeps summary and totals equal" {
    both --instr-atstart=no ./program instruments
    expect_of out.1 '0 21 0' self outside first second
    expect_of out '0 0 41' self outside first second
    expect_as_callgrind .1 total
    expect_as_callgrind '' total
}

@test "--obj-skip gives a library's cost to its callers" {
    echo '#include <stdlib.h>
__attribute__((noinline)) int region(const char *text) { return atoi(text); }
int main(void) { return region("0"); }' | gcc -fno-builtin -Wl,-z,now -xc -o caller -
    profile --collect-in=region ./caller
    local whole
    whole=$(sed -n 's/^totals: //p' out)
    profile --collect-in=region '--obj-skip=*/libc.so*' --obj-skip=absent ./caller
    expect "$whole" self region
}

@test "cachegrind's start and stop work" {
    profile --instr-at-start=no ./program like_cachegrind
    expect '0 21' self outside first
}

@test "--toggle-collect flips at nested matches, as in callgrind, and --collect-in does not" {
    both --toggle-collect='bench_*' ./program nested
    expect '0 42 0' self outside first second
    expect_as_callgrind '' total
    for record in flat stacks; do
        profile --record=$record --collect-in='bench_*' ./program nested
        expect '0 42 120002' self outside first second
    done
}

@test "--dump-before, --dump-after and --zero-before cut where callgrind does" {
    both --dump-before=bench_outer ./program nested
    expect_as_callgrind .2 total
    grep -qx 'desc: Trigger: --dump-before=bench_outer' out.1
    rm out* stock*
    both --zero-before=bench_outer --dump-after=bench_outer ./program nested
    expect_of out.2 '0 21 60001' self outside first second
    expect_as_callgrind .2 total
}

@test "--dump-every-bb writes parts that add up" {
    profile ./program nested
    total=$(ask_of out total)
    profile --dump-every-bb=10000 ./program nested
    [[ -s out.2 ]]
    expect "$total" total
}

@test "a pattern that matches nothing warns under -q, with the nearest name, and is noted" {
    for option in --toggle-collect --collect-in --dump-before --fn-skip; do
        run -0 --separate-stderr profile $option=bench_outre ./program nested
        assert_contains "$stderr" "$option=bench_outre matched no function"
        assert_contains "$stderr" 'nearest: bench_outer'
        grep -qx '#:unmatched bench_outre' out
    done
}

@test "a C++ name without its parentheses is suggested with them" {
    build throws.cpp
    run -0 profile --toggle-collect=passer ./program
    assert_contains "$output" 'nearest: passer()'
}

@test "an empty region counts the same in C89 and C++, at any optimisation" {
    for flags in '-std=c89 -pedantic -O0' '-O2' '-x c++ -std=c++98 -O1'; do
        # shellcheck disable=SC2086
        gcc $flags -Wall -Wextra -Werror -I"$ROOT/include" -o program "$PROGRAMS/regions.c"
        profile --collect-atstart=no ./program empty
        expect "$(per_arch 2 3)" total
    done
}

@test "IRGRIND_START and IRGRIND_STOP may be repeated, and do nothing outside Valgrind" {
    profile ./program repeats
    expect '0 21 0' self outside first second
    natively ./program repeats
    natively ./program scopes
}

@test "scopes nest and count their own instructions, in every mode" {
    for record in flat graph stacks; do
        profile --record=$record ./program scopes
        run -0 ask_of out scopes
        [[ ${lines[0]} == 'outer 1 '* ]]
        [[ ${lines[1]} == 'outer;inner 3 '* ]]
        assert_equal "${lines[2]}" "outer;longer?by 200 3 $((${lines[1]##* } + 600))"
    done
}

@test "unbalanced scopes are reported and lose no counts" {
    run -0 profile ./program unbalanced
    assert_contains "$output" 'no open scope'
    assert_contains "$output" 'never ended'
    assert_contains "$output" 'not a readable string'
    expect 21 self first
    [[ $(ask_of out scopes) == 'left open 1 '* ]]
}

# Starts a program that has called `first`, and that goes on when descriptor 7 is closed.
start_waiting() {
    not_emulated "vgdb cannot interrupt a system call"
    mkfifo input reply
    profile --vgdb-prefix="$PWD/vgdb" ./program waits <input >reply 3>&- &
    exec 7>input
    read -r <reply
}

send() {
    vgdb --vgdb-prefix="$PWD/vgdb" "$@" 2>/dev/null 7>&-
}

@test "vgdb can zero the costs" {
    start_waiting
    send zero
    exec 7>&-
    wait $!
    expect '0 41' self first second
}

@test "vgdb can ask for the status, dump and switch instrumentation" {
    start_waiting
    assert_equal "$(send status)" '1 thread(s) running.'
    assert_contains "$(send status internal)" ': waits'
    send dump by hand
    expect_of out.1 21 self first
    grep -qx 'desc: Trigger: dump by hand' out.1
    send instrumentation off
    assert_equal "$(send instrumentation)" 'instrumentation: off'
    exec 7>&-
    wait $!
    expect_of out 0 total
}

@test "a C++ name beyond 1,024 bytes is demangled and can be matched" {
    needs_core DEMANGLER
    local i types=()
    {
        for i in {1..150}; do
            echo "struct parameter_type_$i;"
            types+=("parameter_type_$i")
        done
        echo 'template <class... T> void lengthy() { __asm__ volatile("nop"); }'
        echo "int main() { lengthy<$(IFS=, && echo "${types[*]}")>(); }"
    } >lengthy.cpp
    g++ -O1 -fno-inline -o program lengthy.cpp
    local symbol name
    symbol=$(nm program | awk '/lengthy/ { print $3 }')
    ((${#symbol} > 2500))
    name=$(c++filt --no-recurse-limit "$symbol")
    profile --collect-in='void lengthy<*, parameter_type_150>()' ./program
    expect "$name 2" functions
    profile --demangle=no --collect-in='_Z7lengthy*' ./program
    expect "$symbol 2" functions
    assert_contains "$(irgrind annotate --auto=no out)" "$name"
}

@test "a pattern that an exec kept from matching is not blamed on inlining" {
    not_emulated "a program cannot exec another"
    cat >again.c <<'END'
#include <sys/wait.h>
#include <unistd.h>
void work(void) {}
int main(int count, char **words)
{
    if (count == 1)
        work();
    else if (words[1][0] == 's' || fork() == 0)
        execl(words[0], words[0], NULL);
    wait(NULL);
}
END
    gcc -static -o program again.c
    run -0 profile --collect-in=work ./program self
    assert_contains "$output" "The program called exec, where counting ends: add --trace-children=yes"
    assert_lacks "$output" inlined
    run -0 profile --collect-in=work ./program child
    assert_contains "$output" "A child process called exec"
    run -0 profile --collect-in=work --trace-children=yes ./program self
    assert_equal "$output" ""
}

@test "intervals between functions add up, and triggered dumps can be limited" {
    profile --collect-after=first --collect-until=outside ./program nested
    expect '0 0 120002' self outside first second
    profile --collect-after=outside --collect-until=second ./program nested
    expect '0 42 0' self outside first second
    profile --collect-during='bench_*' ./program nested
    expect '0 42 120002' self outside first second
    profile --dump-before=first --max-triggered-dumps=1 ./program nested
    assert_equal "$(echo out*)" "out out.1"
}
