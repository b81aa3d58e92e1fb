#!/usr/bin/env bats
# What the levers cannot pin is marked, by name and by where it happened. What they can is not.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" && build races.c -O1
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/program" .
}

# marked REASON MODE...
marked() {
    rm -f out* ready
    pinned ./program "${@:2}"
    assert_contains "$(grep -h '^#:inexact' out*)" "$1"
}

@test "processes that poll each other's files" {
    for mode in poll_childs_file poll_parents_file poll_siblings_file; do
        marked 'while several processes ran' $mode
    done
}

@test "a file that a process outside the run makes" {
    marked 'between two looks' poll_strangers_file >looked &
    eventually test -s looked
    touch ready
    wait $!
}

@test "a lock that a process outside the run holds" {
    exec 8<program
    flock 8
    marked 'found a file locked' try_lock
}

@test "polling a child through FIONREAD, splice, kill or shared memory" {
    marked ioctl poll_fionread
    marked 'input came from another process' splice_from_child
    marked 'asked whether it was there' probe_child
    marked 'shared memory with its parent' poll_shared_memory
}

@test "a file of /proc that is not known to be steady, however it is opened" {
    marked 'read /proc/self/stat,' read_task_stat
    pinned cat </proc/vmstat >/dev/null
    grep -q '^#:inexact the program read /proc/vmstat,' out
}

@test "a timer on CPU time, and a loop over every descriptor" {
    marked 'runs on CPU time' read_cpu_timer
    ulimit -n 256
    pinned --deterministic=clock ./program close_all
    grep -q '^#:inexact.*ulimit -n' out
}

@test "a system call that is not known to be safe" {
    marked 'the system call inotify_init1,' unlisted_call
}

@test "a system call that Valgrind lacks" {
    marked 'lacks the system call 999,' missing_calls >answer
    [[ $(<answer) == there ]] || grep -q '^#:inexact.* lacks the system call pidfd_open,' out
}

@test "what cannot race is not marked" {
    pinned ./program childs_file_after_wait print_together own_pipe_and_lock >printed
    assert_exact
    pinned sh -c 'echo a >file; cp file copy; ls -l >/dev/null; rm file; test ! -e file' >printed
    assert_exact
}

@test "a reason says whether it came up inside the counted region" {
    pinned --collect-atstart=no ./program unlisted_call start_counting read_task_stat stop_counting
    assert_equal "$(grep -c ^#:inexact out)" 2
    assert_equal "$(grep ^#:inside out)" '#:inside the program read /proc/self/stat, which may vary'

    pinned ./program read_task_stat zero unlisted_call
    assert_equal "$(grep -c ^#:inexact out)" 2
    assert_lacks "$(grep ^#:inside out)" /proc
    assert_contains "$(grep ^#:inside out)" inotify_init1
}
