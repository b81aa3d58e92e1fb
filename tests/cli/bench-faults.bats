#!/usr/bin/env bats
# Whatever stops a suite, earlier results stay whole and nothing is left running.

load ../common
load subject

# Leaves earlier results in out, a copy in before, and a run that hangs, whose pid is $bench.
start_hanging_run() {
    suite 'name: a, command: ./subject spin 1'
    irgrind bench -o out
    cp -r out before
    suite 'name: a, command: ./subject spin 2' 'name: b, command: ./subject hang pid'
    env --default-signal=INT irgrind bench -j1 -o out 3>&- &
    bench=$!
    eventually test -s pid
}

teardown() {
    [[ -z ${bench-} ]] || kill "$bench" 2>/dev/null || true
}

# await_bench STATUS
await_bench() {
    local status=0
    wait "$bench" || status=$?
    bench=
    assert_equal "$status" "$1"
}

@test "a timeout kills even a process that left the session" {
    suite 'name: a, command: ./subject, timeout: 1s, setup: ./subject hang pid' \
        'name: b, command: ./subject hang counted, timeout: 1s'
    run -2 irgrind bench -j2 -o out
    assert_contains "$output" "a: its setup timed out after 1s"
    assert_contains "$output" "b: timed out after 1s"
    flock -n pid true
    run -1 pgrep -f "$PWD/out"
}

@test "a child that outlives the command is counted" {
    suite "name: a, command: [sh, -c, './subject spin 50 &'], collect: spin"
    irgrind bench -o out
    assert_equal "$(result a .instructions)" 101
}

@test "SIGINT in mid-suite" {
    start_hanging_run
    kill -INT "$bench"
    await_bench 130
    flock -n pid true
    diff -r -x results.unfinished before out
    run -2 irgrind gate before out
    assert_contains "$output" "the latest run into out failed, was killed"
}

@test "a second suite in the folder is refused, and SIGKILL leaves it fit for the next" {
    start_hanging_run
    run -2 irgrind bench --filter=a -o out
    assert_contains "$output" "another irgrind is writing to out"
    kill -KILL "$bench"
    await_bench 137
    eventually flock -n pid true
    diff -r -x .irgrind-running -x results.unfinished before out
    irgrind bench --filter=a -o out
    assert_equal "$(ls -A out)" $'profiles\nresults.json'
}

@test "a full disk" {
    unshare -Urm true 2>/dev/null || skip "no user namespaces"
    suite 'name: a, command: ./subject spin 1'
    irgrind bench -o before
    suite 'name: a, command: ./subject spin 2, setup: cat /dev/zero >out/filler || true'
    mkdir out
    run -0 unshare -Urm sh -c 'mount -t tmpfs -o size=2m none out && cp -r before/. out &&
        { irgrind bench -o out; echo "status $?"; rm out/filler out/results.unfinished; diff -r before out; }'
    assert_contains "$output" "No space left on device"
    assert_contains "$output" "status 2"
}

@test "a closed pipe or a full output costs no results" {
    suite 'name: a, command: ./subject spin 1, collect: spin'
    irgrind bench -o out 2>&1 | true
    assert_equal "$(result a .instructions)" 3
    run -2 sh -c 'irgrind bench -o full >/dev/full'
    assert_contains "$output" "cannot write to standard output"
    cmp out/results.json full/results.json
}

@test "a folder of the user's called profiles is not replaced" {
    suite 'name: a, command: ./subject'
    mkdir profiles
    touch profiles/mine.txt
    run -2 irgrind bench -o .
    assert_contains "$output" "mine.txt is not from an earlier run"
    [[ -f profiles/mine.txt ]]
}

@test "where namespaces are refused, the suite runs without the directory lever" {
    unshare -Urm true 2>/dev/null || skip "no user namespaces"
    suite 'name: a, command: ./subject describe'
    run -0 unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_mnt_namespaces && irgrind bench -o out'
    assert_contains "$output" "the lever \`directory\` is off"
    assert_lacks "$(jq .fingerprint.levers out/results.json)" directory
    grep -qx "cwd $PWD" out/profiles/a.stdout
}
