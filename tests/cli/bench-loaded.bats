#!/usr/bin/env bats
# What makes two runs comparable: the counting rules, and the files loaded from outside the project.

load ../common
load subject
load results

@test "results have the files that were loaded from outside, and the gate names those that differ" {
    local outside=$BATS_TEST_TMPDIR/outside
    mkdir -p "$outside/folder"
    printf 123456789 | tee "$outside/same" "$outside/other" >inside
    suite "name: b, command: [sh, -c, 'read -r _ <inside; cd $outside; echo folder/*; for f in same other new; do read -r _ <\$f; done; echo >made; read -r _ <made']"
    irgrind bench -o base
    assert_equal "$(result b ".loaded[\"$outside/same\"]" base)" crc32:cbf43926 # the standard's check value
    assert_equal "$(result b '.loaded | keys[]' base | sed -E 's|.*/(.)|\1|; s/[-.].*//' | sort | xargs)" \
        "$(printf '%s\n' "$(basename "$(realpath /bin/sh)")" folder/ ld libc other same | sort | xargs)"
    run -0 irgrind gate base base
    assert_lacks "$output" "from outside"

    echo changed >"$outside/other"
    touch "$outside"/{new,folder/entry}
    irgrind bench -o out
    run irgrind gate --format=json base out
    assert_equal "$(jq -r '.benchmarks[0].notes[]' <<<"$output")" \
        "What it loaded from outside the project differs:
$outside/folder/ has changed
$outside/other has changed
$outside/new only in the candidate"
    run irgrind gate out base
    assert_contains "$output" "$outside/new only in the base"
}

@test "a case without files of its own has those of the case before it" {
    local first='name: "b/1", parent: "b", instructions: 5' second='name: "b/2", parent: "b", instructions: 5'
    results base "$first, loaded: {\"/lib/x\": \"crc32:1\"}" "$second"
    results out "$first, loaded: {\"/lib/x\": \"crc32:1\"}" "$second, loaded: {\"/lib/x\": \"crc32:2\"}"
    run -0 irgrind gate --format=json base out
    assert_equal "$(jq -c '[.benchmarks[].notes | length]' <<<"$output")" '[0,1]'
}

@test "another release is comparable if it counts by the same rules, and only then" {
    suite 'name: b, command: ./subject spin 2'
    irgrind bench -o out
    cp -r out base
    edit base '.fingerprint.irgrind = "9.9.9"'
    irgrind gate base out

    local change
    for change in '.fingerprint.counting += "0"' 'del(.fingerprint.counting)'; do
        jq "$change" out/results.json >base/results.json
        run -2 irgrind gate --format=json base out
        assert_equal "$(jq -r '.mismatches[].key' <<<"$output")" counting
    done
}
