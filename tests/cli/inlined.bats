#!/usr/bin/env bats
# `collect` and `functions` with functions that were inlined.
# shellcheck disable=SC2016 # messages have backquotes

load ../common
load repository

# program N MAIN: `work` is N instructions, and then calls `leaf`, which is 2 * 50 + 1.
program() {
    cat >app.c <<END
#include "spin.h"
SPINNER(leaf);
static inline __attribute__((always_inline)) void work(void) { __asm__ volatile(".rept $1; nop; .endr"); leaf(50); }
void (*volatile indirect)(void) = work;
__attribute__((noinline)) void outer(void) { work(); }
int main(int argc, char **argv) { $2; }
END
    gcc -O1 -g -static -o app app.c
}

# measure SIDE KEYS
measure() {
    suite "benchmarks: [{name: app, command: ./app, threshold: 50%, $2}]"
    irgrind bench -o "../$1"
}

@test "collect says where a function was inlined, if that call ran" {
    program 100 'indirect(); work()'
    run -2 measure some 'collect: work'
    assert_contains "$output" 'ran code that `collect` misses: work was inlined into main at app.c:6'
    program 100 'outer()'
    run -2 measure all 'collect: work'
    assert_contains "$output" 'ran no function that matches `collect: work`: work was inlined into'
}

@test "collect accepts an inlined call that does not run, or that it counts" {
    program 100 'indirect(); if (argc > 1) work()'
    measure unused 'collect: work'
    program 100 'indirect(); outer()'
    measure inside 'collect: [work, main]'
}

@test "collect fails if it cannot tell whether an inlined call ran" {
    program 100 'indirect(); if (argc > 1) work()'
    suite 'benchmarks: [{name: app, command: [sh, -c, "mkdir once && ./app"], collect: work}]'
    run -2 irgrind bench -o ../out
    assert_contains "$output" "fails when it is run again"
}

@test "collect knows a static C++ function by its name with parameters" {
    needs g++
    printf '%s\n' 'namespace ns { static inline __attribute__((always_inline)) void work(int) { __asm__ volatile("nop"); } }' \
        'void (*volatile indirect)(int) = ns::work;' 'int main() { indirect(1); ns::work(2); }' >app.cpp
    g++ -O1 -g -static -o app app.cpp
    run -2 measure out 'collect: "ns::work(int)"'
    assert_contains "$output" "work was inlined into main at app.cpp:3"
}

@test "a limit covers a function's inlined copies" {
    local calls
    for calls in 'work(); outer():200' 'indirect(); work():200' 'indirect():100'; do
        program 100 "${calls%:*}"
        measure base 'functions: {work: 1%}'
        program 200 "${calls%:*}"
        measure candidate 'functions: {work: 1%}'
        gate 1 ../base ../candidate
        assert_contains "$output" "work and its callees: +${calls#*:} ("
    done
}

@test "an inlined copy's calls count toward its limit" {
    program 100 'work()'
    measure base 'functions: {"wor*": 1%}'
    gate 0 ../base ../base
    sed -i 's/leaf(50)/leaf(60)/' app.c
    gcc -O1 -g -static -o app app.c
    measure candidate 'functions: {"wor*": 1%}'
    gate 1 ../base ../candidate
    assert_contains "$output" "work and its callees: +20 ("
}

@test "a limit that cannot cover the copies says where they are" {
    program 100 'work()'
    measure base 'functions: {work: 1%}'
    mkdir ../alone
    cp ../base/results.json ../alone
    gate 2 ../alone ../base
    assert_contains "$output" "work was inlined into main at app.c:6. Its limit cannot cover such copies"

    cat >app.c <<'END'
void again(int);
static inline __attribute__((always_inline)) void work(int n) { if (n) again(n - 1); __asm__ volatile("nop"); }
__attribute__((noinline)) void again(int n) { work(n); }
int main(int argc, char **argv) { again(argc + 2); }
END
    gcc -O1 -g -static -o app app.c
    measure recursive 'functions: {work: 1%}'
    gate 2 ../recursive ../recursive
    assert_contains "$output" "work was inlined into again at app.c:3"
    assert_contains "$output" "they may run inside one another"
}
