#!/usr/bin/env bats
# Under --deterministic programs do what they do without it, and the profile says what may vary.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build timing.c -O1 -pthread && mv program timing
    build blocking.c -O1 -pthread && mv program blocking
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{timing,blocking} .
}

# inexact REASON PROGRAM...: it works natively and pinned, and the profile gives that reason.
inexact() {
    "${@:2}"
    rm -f out*
    pinned "${@:2}"
    assert_contains "$(grep -h '^#:inexact' out*)" "$1"
}

@test "a 300 ms timed wait takes 300 ms of the program's time" {
    assert_equal "$(pinned ./timing condition company condition | xargs)" \
        'condition 300 condition 300'
    assert_exact
}

@test "every kind of timeout lasts as long as it says, with one thread or several" {
    local modes=(timeouts bad_arguments unexpired_alarm)
    ./timing "${modes[@]}" company "${modes[@]}"
    pinned ./timing "${modes[@]}" company "${modes[@]}" >took
    assert_equal "$(cut -d' ' -f2 took | uniq -c | xargs)" '18 20'
    assert_exact
}

@test "timeouts hold with the clock or the threads pinned alone" {
    for lever in clock threads; do
        pinned --deterministic=$lever ./timing timeouts company timeouts timers
    done
}

@test "an instruction takes a nanosecond" {
    for record in flat stacks; do
        assert_equal "$(pinned --record=$record ./timing rate company rate | xargs)" '1000000 1000000'
    done
}

@test "the date starts in 2030, or at --start-time" {
    assert_equal "$(pinned ./timing date)" "$(date -ud 2030-01-01 +%s)"
    assert_equal "$(pinned --start-time=86400 ./timing date)" 86400
}

@test "the program cannot set the host's clock to its own" {
    pinned ./timing set_clock
}

@test "time never runs backwards across fork, exec, wait or a pipe" {
    pinned ./timing lineage message >stamps
    assert_equal "$(wc -l <stamps)" 5
    sort -cnu stamps
}

@test "kill(getpid()) works, at a repeatable point" {
    pinned ./timing signal_self
    assert_exact
}

@test "timers interrupt and restart calls, and mark the run" {
    inexact "a timer of the kernel's expired" ./timing timers company timers
}

@test "threads wait for each other repeatably" {
    needs_core LOCK
    local modes=(large_transfers polls crowd robust_mutex stack_bounds leave_threads)
    ./blocking "${modes[@]}"
    pinned ./blocking "${modes[@]}"
    assert_exact
    first=$(grep ^summary out)
    pinned ./blocking "${modes[@]}"
    assert_equal "$(grep ^summary out)" "$first"
}

# These two hold natively as well, unless the machine is so busy that a thread is 2 ms late.
@test "a blocked call keeps its file when another thread closes the descriptor" {
    pinned ./blocking closed_meanwhile
    assert_exact
}

@test "a read waits for a socket's low-water mark" {
    pinned ./blocking low_water_mark
    assert_exact
}

@test "a limit on file size ends no program that writes no file" {
    ulimit -f 16
    run -0 pinned --callgrind-out-file=/dev/null ./timing lineage
    assert_equal "${#lines[@]}" 5
    sort -cnu <<<"$output"
    # The levers' own file may not grow at all.
    run -0 pinned --vgdb=no --callgrind-out-file=/dev/null \
        sh -c 'ulimit -f 0; (echo child); echo parent'
    assert_equal "${lines[*]}" 'child parent'
}

@test "a timed loop of calls that take long but few instructions ends" {
    run -0 pinned ./timing slow_calls
    # In 20 ms: 1 MiB at 8 bytes a nanosecond takes 132 µs; fsync and fork take 1 ms.
    assert_equal "$(xargs <<<"$output")" 'read 151 fsync 20 fork 20'
}

@test "a timer's time left is on the program's clock" {
    run -0 pinned ./timing time_left
    assert_equal "$(xargs <<<"$output")" 'getitimer 50 timer_gettime 50 timerfd_gettime 50 alarm 95'
    assert_exact
}

@test "a call that the scheduler does not emulate hands the token on" {
    needs_core LOCK
    for mode in file_lock fifo inheriting_mutex masked_polls; do
        inexact 'in a race with other threads' ./blocking $mode
    done
}

@test "the network works, and marks the run" {
    inexact 'the network' ./blocking loopback
}

@test "signals between threads arrive" {
    inexact 'a signal arrived' ./blocking cancel set_ids
}

@test "a client and a server in two processes talk over pipes" {
    inexact 'input came from another process' \
        ./blocking client_and_server leave_threads client_and_server
}

@test "races between processes mark the run" {
    inexact 'several children' ./blocking two_children
    inexact 'memory that another process shares' ./blocking leave_threads shared_semaphore
}

@test "any thread can end the process or replace it" {
    run -0 pinned ./blocking main_leaves_first
    assert_equal "$output" hello
    run -0 pinned ./blocking leave_threads exec_in_thread
    assert_equal "$output" hello
    ulimit -c 0
    run -134 pinned ./blocking leave_threads abort_in_thread
}

@test "SIGTERM ends a deadlocked program, which leaves its profile" {
    timeout -s KILL 120 valgrind -q --tool=irgrind --deterministic=yes --callgrind-out-file=out \
        ./blocking deadlock &
    until [[ -e stuck ]]; do
        kill -0 $!
        sleep 0.05
    done
    kill $!
    local status=0
    wait $! || status=$?
    assert_equal $status 143
    grep -q '^summary: [1-9]' out
}

@test "Rust prints a backtrace" {
    needs rustc
    rustc --edition=2021 "$PROGRAMS/unsteady/rust.rs"
    RUST_BACKTRACE=1 run -101 pinned ./rust panic
    assert_contains "$output" 'rust::give_up'
    assert_contains "$output" 'rust::main'
}

@test "make runs a small build" {
    printf 'all: a b\n\tcat a b >all\na b:\n\techo $@ >$@\n' >Makefile
    unset MAKEFLAGS MAKELEVEL
    export LC_ALL=C
    pinned make -s -j2
    assert_equal "$(xargs <all)" 'a b'
    assert_equal "$(pinned make 2>&1)" "make: 'all' is up to date."
}
