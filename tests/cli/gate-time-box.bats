#!/usr/bin/env bats
# Benchmarks whose count follows the clock.

load ../common
load subject

setup_file() {
    gcc -O1 -pthread -o "$BATS_FILE_TMPDIR/subject" "$PROGRAMS/time_boxed.c"
}

boxed() {
    jq -r '[.benchmarks[] | select(.time_boxed == "found") | .name] | join(" ")' out/results.json
}

@test "each way to run for a set time is found, and no other use of the clock" {
    local mode items=()
    for mode in loop calibrated cycles thread log deadline once; do
        items+=("name: $mode, command: ./subject $mode")
    done
    # shellcheck disable=SC2016
    suite "${items[@]}" 'name: child, command: [sh, -c, "./subject loop; true"], seeds: 2' \
        'name: grows, command: [sh, -c, "./subject log; ./subject log >>seen; cksum seen seen"]'
    run -0 irgrind bench -o out
    assert_equal "$(boxed)" "loop calibrated cycles thread child"
    assert_contains "$output" "runs for a set time, which the gate refuses"
    assert_equal "$(result child '.counts | length')" 2
}

@test "an alarm is as much slower as the clock" {
    local start=$EPOCHREALTIME
    irgrind run -q --deterministic=yes --slow-clock=10 --audit-log="$PWD/log" -- ./subject alarm
    ((${EPOCHREALTIME/[.,]/} - ${start/[.,]/} >= 2000000))
    grep -zqx C log
}

@test "only a benchmark that watches the clock runs again, and its first output is kept" {
    suite 'name: once, command: [sh, -c, "./subject; echo >>once"]' \
        'name: log, command: [sh, -c, "./subject log >/dev/null; echo run >>log; cat log"]' \
        'name: meant, command: [sh, -c, "./subject loop; echo >>meant"], time-boxed: true' \
        'name: real, command: [sh, -c, "./subject log; echo >>real"], deterministic: no' \
        'name: single, command: [sh, -c, "./subject log; mkdir made"]'
    run -0 irgrind bench -o out
    assert_equal "$(wc -l <once) $(wc -l <log) $(wc -l <meant) $(wc -l <real)" "1 2 1 1"
    assert_equal "$(cat out/profiles/log.stdout)" run
    assert_equal "$(boxed)" ""
    assert_contains "$output" "single watches the clock, and fails when it is run again"
}

@test "the gate refuses one, unless the suite says that it is meant" {
    suite 'name: a, command: ./subject loop'
    irgrind bench -o found
    run -2 irgrind gate found found --accept=a
    assert_contains "$output" "It runs for a set time"
    assert_contains "$output" "\`harness\`"

    suite 'name: a, command: ./subject loop, time-boxed: true'
    irgrind bench -o meant
    irgrind gate found meant

    suite 'name: a, command: ./subject log'
    irgrind bench -o fixed
    run -2 irgrind gate found fixed
    assert_contains "$output" "The base ran for a set time"
    irgrind gate found fixed --accept=a
}
