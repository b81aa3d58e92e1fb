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

# change SIDE FILTER: applies a jq filter to that side's benchmark `same`.
change() {
    jq "(.benchmarks[] | select(.name == \"same\")) |= ($2)" "$1/results.json" >changed.json
    mv changed.json "$1/results.json"
}

# shellcheck disable=SC2016 # the backticks are text
@test "what a sentence has between backticks is code, but a name keeps its own" {
    needs jq
    change candidate '.time_boxed = "found"'
    run -2 gate --format=html --accept='a`b`c' --accept='`<i>`' base candidate
    assert_contains "$output" 'under <code>harness</code>, or'
    assert_contains "$output" 'set <code>time-boxed: true</code>.'
    assert_contains "$output" '--accept=a`b`c names none'
    assert_contains "$output" '--accept=`&lt;i&gt;` names none'
}

@test "on a phone five numbers share a line, and a regression of another metric has its link" {
    needs jq chromium
    change base '.metrics.pages = 1'
    change candidate '.metrics.pages = 2 | .metric_details.pages.threshold = 0 |
        .instructions += 12345 | del(.counts)'
    run -1 gate --format=html -o gate.html base candidate
    PYTHONPATH=$HELPERS python3 -B - >seen <<'END'
from chromium import Chromium

browser = Chromium()
try:
    browser.open("gate.html", size=(390, 800))
    numbers = "h2:first-of-type + table th.number"
    print(*browser.each(numbers), sep="|")
    print(len(set(browser.each(numbers, "e.getBoundingClientRect().top"))), "line")
    print(*browser.each(numbers + ":nth-child(5)", "e.offsetHeight < 24"))
    print(*browser.each("a[href='#benchmark=same']"))
finally:
    browser.close()
END
    assert_equal "$(<seen)" "Base|Candidate|Delta|Change|Set aside
1 line
True
same, by pages"
}
