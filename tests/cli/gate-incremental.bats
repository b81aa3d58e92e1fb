#!/usr/bin/env bats
# What a build takes from the compile cache, and what it must not. gate-random.bats has more.
# shellcheck disable=SC2016 # some text must not be expanded

load ../common
load repository

REUSED='runs of the compiler came from the cache'

# builds LINE: commits a suite with that build, and gates the commit once to fill the cache.
builds() {
    suite "build: |" "  $1" 'benchmarks: [{name: app, command: ./app}]'
    commit
    gate 0 --against HEAD
}

# Counts the working tree, which has no change that a compiler reads.
gate_again() {
    echo >>notes
    gate 0 --against HEAD "$@"
}

@test "only what changed is compiled, under make -j, and all of it with --no-cache" {
    echo 'int other;' >other.c
    printf '%s\n' 'app: app.o other.o; gcc -static -o $@ $^' 'CFLAGS = -g' 'app.o: CFLAGS += -include rounds.h' >Makefile
    builds 'make -s -j2'
    rounds 20000
    gate 1 --against HEAD
    assert_delta 20000
    assert_contains "$output" "1 of 3 $REUSED"
    gate 1 --against HEAD
    assert_delta 20000
    assert_contains "$output" "3 of 3 $REUSED"
    gate 1 --against HEAD --no-cache
    assert_lacks "$output" "$REUSED"
}

@test "a CMake project is compiled once, with a cache inside the checkout" {
    needs cmake
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(app C)' 'add_executable(app app.c)' \
        'target_compile_options(app PRIVATE -include ${CMAKE_SOURCE_DIR}/rounds.h)' >CMakeLists.txt
    suite 'build: cmake -B out >/dev/null && cmake --build out' 'benchmarks: [{name: app, command: out/app}]'
    commit
    gate_again --cache=kept
    [[ $output =~ ([0-9]+)\ of\ [0-9]+\ $REUSED ]]
    ((BASH_REMATCH[1] >= 2))
}

@test "a compiler's variables, its standard input and a header outside the tree are among its inputs" {
    mkdir ../one ../two
    echo '#define ROUNDS 10000' >../one/outer.h
    echo '#define ROUNDS 20000' >../two/outer.h
    export CPATH=$BATS_TEST_TMPDIR/one
    builds 'gcc -static -include outer.h -o app app.c'
    local first
    first=$(verdict '.benchmarks[0].candidate')
    CPATH=$BATS_TEST_TMPDIR/two gate_again
    assert_equal "$(verdict '.benchmarks[0].candidate')" $((first + 20000))
    echo '#define ROUNDS 30000' >../one/outer.h
    gate_again
    assert_equal "$(verdict '.benchmarks[0].candidate')" $((first + 40000))

    local input
    for input in - /dev/stdin; do
        rounds 10000
        builds "cat rounds.h app.c | gcc -static -I. -o app -x c $input"
        rounds 20000
        gate 1 --against HEAD
        assert_delta 20000
    done
}

@test "a compiler runs again if the build reads what it prints, or if it reads the time" {
    echo '#warning loud' >>app.c
    builds 'gcc -static -include rounds.h -o app app.c 2>log && grep -q loud log'
    gate_again
    assert_lacks "$output" "$REUSED"
    echo 'const char *built = __TIME__;' >>app.c
    builds 'gcc -static -include rounds.h -o app app.c'
    gate_again
    assert_lacks "$output" "$REUSED"
}

@test "a damaged output or manifest in the cache is not used" {
    builds 'gcc -static -include rounds.h -o app app.c'
    local name
    for name in 0 manifest; do
        gate_again
        assert_contains "$output" "1 of 1 $REUSED"
        find "$XDG_CACHE_HOME/irgrind/irgrind-compiled" -name "$name" -exec truncate -s -1 {} +
        gate_again
        assert_lacks "$output" "$REUSED"
    done
}

@test "a build that comes from the cache is checked as one that ran" {
    local old=$BATS_TEST_TMPDIR/old
    git worktree add -q --detach "$old"
    builds "gcc -static -include $old/rounds.h -o app app.c"
    rounds 20000
    gate 2 --against HEAD
    assert_contains "$output" "1 of 1 $REUSED"
    assert_contains "$output" "the build used $old/rounds.h in place"
}

