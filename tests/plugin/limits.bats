#!/usr/bin/env bats
# A program gets the threads, the stack and the name that it would get natively.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" && build limits.c -O1 -pthread
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/program" .
}

needs_large_stack() {
    [[ $(ulimit -Hs) == unlimited ]] || skip "the stack has a hard limit"
}

@test "700 threads are alive at once" {
    needs_core SIZES
    pinned ./program threads_at_once
    assert_exact
}

@test "a child of fork can start them too" {
    needs_core SIZES
    pinned ./program threads_after_fork
    assert_exact
}

@test "threads that would have ended natively do not fill the table" {
    needs_core LOCK
    pinned --max-threads=20 ./program short_lived_threads
    assert_exact
    first=$(grep ^summary out)
    pinned --max-threads=20 ./program short_lived_threads
    assert_equal "$(grep ^summary out)" "$first"
}

@test "the main stack is as large as its limit, wherever that was raised" {
    needs_core SIZES
    needs_large_stack
    pinned ./program raise_limit_then_descend
    pinned sh -c 'ulimit -s unlimited; ./program descend_far'
    ulimit -Ss 131072
    profile ./program descend_far
}

@test "the user's sizes win" {
    needs_large_stack
    ulimit -c 0
    run -139 pinned --main-stacksize=8000000 ./program raise_limit_then_descend
    run ! pinned --max-threads=100 ./program threads_at_once
    assert_contains "$output" --max-threads
}

@test "a traced child keeps its argv[0], with or without levers" {
    for chosen in "$LEVERS" clock no; do
        run -0 pinned --deterministic="$chosen" ./program exec_as_applet
        assert_equal "$output" 'an applet, by name'
    done
}

@test "a traced script gets its own path, as from the kernel" {
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\necho "$0"\n' >script
    chmod +x script
    assert_equal "$(pinned bash -c 'exec -a other ./script')" "$(bash -c 'exec -a other ./script')"
}

@test "brk stops at 8 MiB and newer instructions are hidden, as the manual says" {
    assert_equal "$(pinned ./program model 2>/dev/null | xargs)" "brk 8$(per_arch " hidden 1" "")"
}
