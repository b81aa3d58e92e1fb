#!/usr/bin/env bats
# `irgrind gate --format=html`, on two runs of programs/subject.c.

load ../common
load report/common

ODD_NAME='</script><img src=x onerror=alert(1)>'

# measure FOLDER NAME=ARGUMENTS...
measure() {
    local item
    echo benchmarks: >irgrind.yml
    for item in "${@:2}"; do
        echo "- {name: '${item%=*}', command: ./subject ${item##*=}}" >>irgrind.yml
    done
    irgrind bench -o "$1" >/dev/null
}

# The counts differ by the benchmarks' arguments, which passes only where it is accepted.
gate() {
    irgrind gate --accept=shrank --accept=crept "$@"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -g -static -fno-builtin -o subject "$PROGRAMS/subject.c"
    measure base 'grew=spin 500000' 'shrank=spin 900000' 'crept=spin 900000' 'same=spin 100' \
        "$ODD_NAME=spin 500000"
    measure candidate 'grew=spin 750000' 'shrank=spin 600000' 'crept=spin 900010' 'same=spin 100' \
        "$ODD_NAME=spin 510000" 'fresh=spin 100'
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{base,candidate} .
}

@test "each changed benchmark has a graph, which adds up on both sides" {
    needs jq
    run -1 gate --format=html:gate.html base candidate
    total() { jq '.benchmarks[] | select(.name == "grew") | .metrics.steady' "$1/results.json"; }
    python3 "$HELPERS/graphs.py" gate.html >graphs
    assert_equal "$(cut -f 1,4 graphs)" "grew	spin +500000
$ODD_NAME	spin +20000
shrank	spin -600000
crept	spin +20"
    assert_equal "$(head -n 1 graphs | cut -f 2,3)" "$(total base)	$(total candidate)"
}

@test "a base without profiles gets its tables, and a reason for the missing graph" {
    cp base/results.json baseline.json
    run -1 gate --format=html baseline.json candidate
    assert_contains "$output" "Failed: 2 regressed, 1 improved, 1 new, 1 within limits, 1 unchanged"
    assert_contains "$output" "+500,000"
    assert_contains "$output" "No flame graph, since that takes both runs"
    assert_lacks "$output" '<div class="flame">'
}

@test "a profile of another run is not drawn" {
    cp base/profiles/{same,grew}.callgrind
    run -1 gate --format=html -o gate.html base candidate
    assert_contains "$(<gate.html)" "is the profile of another run"
    assert_lacks "$(python3 "$HELPERS/graphs.py" gate.html)" grew
}
