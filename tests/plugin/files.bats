#!/usr/bin/env bats
# Under --deterministic, files have dates on the program's clock, and /proc repeats but is alive.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" && build files.c -O1
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/program" .
}

# repeats MODE...: it works natively, and prints the same in two pinned runs.
repeats() {
    ./program "$@" >native
    pinned ./program "$@" >first
    pinned ./program "$@" >second
    [[ -s first ]]
    cmp first second
    assert_exact
}

@test "a file's date is that of its last change, in any process, and repeats" {
    repeats dates
}

@test "a loop that waits for a file's date to pass time() ends" {
    pinned ./program wait_for_newer_file
    pinned --start-time=86400 ./program wait_for_newer_file
}

@test "the clock leaves old files and chosen dates as they are, and the disk has real dates" {
    touch -d @1000000000 old
    assert_equal "$(pinned --deterministic=clock stat -c %Y old)" 1000000000
    pinned ./program chosen_dates
    pinned --start-time="$(($(date +%s) + 1))" sh -c 'sleep 1; ./program chosen_dates'
    pinned --start-time=8000000000 touch new
    (($(stat -c %Y new) <= $(date +%s)))
}

@test "a change by another program shows, with the program's date" {
    mkfifo changed
    touch -d @1000000000 watched
    pinned sh -c 'echo >started; read -r _ <changed; stat -c %Y watched' >seen &
    eventually test -s started
    sleep 0.05 # for the kernel's next tick
    touch watched
    echo >changed
    wait $!
    assert_equal "$(date -ud "@$(<seen)" +%F)" 2030-01-01
}

@test "a stand-in is made up anew whenever it is read from the start" {
    ./program live_files
    pinned ./program live_files
    assert_exact
}

@test "stand-ins are found under any name, and free memory is pinned" {
    repeats by_other_names memory
}

@test "/proc/self agrees with the stack, also about a child's argv[0]" {
    pinned bash -c 'exec -a other ./program own_start'
}

@test "/proc/cpuinfo shows --cpus of the processor that Valgrind models" {
    run -0 pinned --cpus=3 cat /proc/cpuinfo
    assert_exact
    assert_equal "$(grep -c ^processor <<<"$output")" 3
    assert_lacks "$output" avx512
    assert_lacks "$output" rdrand
}
