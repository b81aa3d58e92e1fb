#!/usr/bin/env bats
load ../common

setup_file() {
    gcc -g -O1 -static -o "$BATS_FILE_TMPDIR/server" "$PROGRAMS/server.c"
}

# A TMPDIR of our own hides everybody else's runs.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export TMPDIR=$PWD
    cp "$BATS_FILE_TMPDIR/server" .
}

# start VALGRIND...: runs the server under that command, as $pid. It ends with its input.
start() {
    rm -f requests replies
    mkfifo requests replies
    "$@" -q --callgrind-out-file=out ./server 'an argument' <requests >replies 2>log 3>&- &
    pid=$!
    exec {requests}>requests {replies}<replies
    read -ru "$replies"
}

work() {
    echo >&"$requests"
    read -ru "$replies"
}

stop() {
    exec {requests}>&-
    wait "$pid"
}

# cost_of_work PROFILE
cost_of_work() {
    callgrind_annotate --threshold=100 --auto=no --show-percs=no "$1" |
        awk '/:work/ { gsub(",", ""); sum += $1 } END { print sum + 0 }'
}

@test "with no run, listing succeeds and naming one fails" {
    run -0 irgrind control --stat
    assert_equal "$output" "No run of irgrind or callgrind is active."
    run -2 irgrind control -d 1
    assert_contains "$output" "no active run has the pid or program '1'"
    run -2 irgrind control -i maybe
    assert_contains "$output" "--instr takes on or off"
}

@test "dump, zero and switch act on a run that is blocked in a system call" {
    start irgrind run
    run -0 irgrind control
    assert_equal "$output" "PID $pid: ./server an argument"
    work
    run -0 irgrind control -d first "$pid"
    assert_equal "${lines[1]}" "  OK."
    grep -qx 'desc: Trigger: dump first' out.1
    local once
    once=$(cost_of_work out.1)
    ((once > 3000))

    work
    irgrind control --zero server
    work
    work
    irgrind control --dump=$'two\nlines' --instr=off ./server
    assert_equal "$(cost_of_work out.2)" $((2 * once))
    irgrind annotate out.2

    run -0 irgrind control -s
    assert_contains "$output" "Instrumentation is off"
    work
    irgrind shim -- callgrind_control -i on
    work
    stop
    assert_equal "$(cost_of_work out)" "$once"
}

@test "the status of a run has its counts and open calls" {
    start irgrind run
    work
    run -0 irgrind control -s -b
    assert_contains "$output" "Number of running threads: 1, thread IDs: 1"
    assert_contains "$output" "[ 1]  await_line (2 x)"$'\n'"   [ 2]  main (1 x)"
    run -2 irgrind control -e Dr
    assert_contains "$output" "PID $pid: it does not collect the event Dr, only Ir"
    run -0 irgrind control -e -d
    assert_equal "$(sed -n 's/^   Th 1 *//p' <<<"$output" | tr -d ', ')" \
        "$(sed -n 's/^totals: //p' out.1)"
    stop
}

@test "a run of the real callgrind is shown as the stock script shows it" {
    needs perl
    start valgrind --tool=callgrind --cache-sim=yes
    work
    local options words
    for options in '-s -b' '-s -e Dw,Ir'; do
        read -ra words <<<"$options"
        irgrind control "${words[@]}" >ours
        callgrind_control "${words[@]}" | diff -b ours -
    done
    stop
}

@test "a name is whole steps of the path, and kill ends the run" {
    start irgrind run --vgdb-prefix="$PWD/own"
    run -2 irgrind control -k server
    run -2 irgrind control --vgdb-prefix="$PWD/own" -k erver
    work
    irgrind control --vgdb-prefix="$PWD/own" -d -k server
    wait "$pid" || true
    (($(cost_of_work out.1) > 3000))
    [[ ! -s out ]]
}

@test "runs of other tools are left out" {
    start sh -c 'exec valgrind -q --tool=none ./server --tool=callgrind'
    run -0 irgrind control
    assert_contains "$output" "No run"
    stop
}

has_state() {
    grep -q "^State:.$2" "/proc/$1/status"
}

@test "a stopped run is passed over, or is an error if it was named or had something to do" {
    start irgrind run
    kill -STOP "$pid"
    eventually has_state "$pid" T
    run -0 timeout 20 irgrind control --stat
    assert_contains "$output" "No status: it is stopped"
    run -2 timeout 20 irgrind control --stat "$pid"
    run -2 timeout 20 irgrind control --dump
    assert_contains "$output" "kill -CONT $pid"
    kill -CONT "$pid"
    work
    stop
    [[ ! -e out.1 ]]
}

@test "a zombie is no active run" {
    # Its parent becomes a cat, which never waits for it.
    # shellcheck disable=SC2016
    start bash -c 'exec 4<&0; "$@" <&4 & echo $! >child; exec cat <&4 >/dev/null' - irgrind run
    eventually test -s child
    kill -KILL "$(<child)"
    eventually has_state "$(<child)" Z
    run -0 timeout 20 irgrind control --stat
    assert_equal "$output" "No run of irgrind or callgrind is active."
    stop
}

@test "a run that does not answer in time is left unharmed" {
    start irgrind run
    mkfifo out.1 # opening it holds up the dump
    run -2 timeout 20 irgrind control --timeout=1s --dump
    assert_contains "$output" "PID $pid: no answer within 1s"
    grep -q '^totals: ' out.1
    work
    stop
    (($(cost_of_work out) > 3000))
    run -2 irgrind control --timeout=soon
}
