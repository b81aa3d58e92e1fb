#!/usr/bin/env bats
# Threads, fork and exec: every instruction goes into one file, once.

load ../common
load plugin

setup() {
    cd "$BATS_TEST_TMPDIR" && build processes.c -pthread
}

@test "each thread has its own stacks and name" {
    not_emulated "the first thread has the emulator's name"
    profile ./program one_thread
    expect $'1 program\n2 worker' threads
    [[ -d /usr/lib/debug/.build-id ]] || skip "the C library has no debug information"
    [[ $(ask_of out stacks in_thread) == *'start_thread;work;in_thread 201' ]]
}

@test "500 threads at once are all counted" {
    profile --max-threads=600 ./program crowd
    expect '500 100500' call work in_thread
}

@test "--separate-threads writes callgrind's files" {
    profile --separate-threads=yes ./program one_thread
    callgrind --separate-threads=yes ./program one_thread
    assert_equal "$(echo out*)" "$(echo stock* | sed s/stock/out/g)"
    expect_of out-01 0 self in_thread
    expect_of out-02 201 self in_thread
    grep -qx 'thread: 2' out-02
}

@test "a forked child starts at 0, in a file of its own even without %p" {
    profile ./program forks
    expect '2001 122 11' self before in_child after
    expect_of out '2001 0 11' self before in_child after
    files=(out.pid*)
    assert_equal ${#files[@]} 2
    expect_of "${files[0]}" 'main;forks;spawn;in_child 61' stacks in_child
}

@test "with %p a child's file has its pid" {
    profile --callgrind-out-file=out.%p ./program forks
    for file in out.*; do
        grep -qx "pid: ${file#out.}" "$file"
    done
    expect 122 self in_child
}

@test "counts before an exec that is not traced are kept" {
    not_emulated "a program cannot exec another"
    profile ./program execs
    expect_of out '2001 0' self before in_image
    grep -qx 'desc: Trigger: exec' out
    run -0 valgrind --tool=irgrind --callgrind-out-file=out ./program execs
    assert_contains "$output" 'add --trace-children=yes'
}

@test "counts before a traced exec are a part of their own, wherever the program has moved" {
    profile --trace-children=yes ./program execs
    expect_of out.1 '2001 0' self before in_image
    expect_of out '0 81' self before in_image
    grep -qx 'part: 2' out
}

@test "a failed exec loses and doubles nothing" {
    for traced in no yes; do
        profile --trace-children=$traced ./program fails_to_exec
        expect '2001 11' self before after
        rm out*
    done
}

@test "--collect-in follows the threads and children that its region starts, and no others" {
    run -0 profile --collect-in=region --trace-children=yes ./program around_region
    assert_equal "$output" ''
    expect '0 201 61 81 0' self before in_thread in_child in_image after
}

@test "so does IRGRIND_START" {
    profile --collect-atstart=no --trace-children=yes ./program around_requests
    expect '0 201 61 81 0' self before in_thread in_child in_image after
}

@test "--toggle-collect does not, as in callgrind" {
    profile --toggle-collect=one_thread ./program one_thread
    (($(ask_of out self one_thread) > 0))
    expect 0 self in_thread
}

@test "a pattern that matches only in a child draws no warning" {
    run -0 profile --collect-in=in_image --trace-children=yes ./program around_region
    assert_equal "$output" ''
    expect 162 total
}

@test "Valgrind's temporary files do not clash with those of a run that has the same ids" {
    needs_core MKSTEMP
    not_emulated "the launcher is a script, with ids of its own"
    cat >clash <<'END'
printf -v number %08x $(((1103515245 * ($$ << 9 ^ PPID) + 12345) & 0xffffffff))
: >"$TMPDIR/valgrind_proc_$$_cmdline_$number"
exec valgrind -q "$@" true
END
    TMPDIR=$PWD run -0 bash clash --tool=callgrind
    assert_contains "$output" "failed to create temp file"
    TMPDIR=$PWD run -0 bash clash --tool=irgrind
    assert_equal "$output" ''
}
