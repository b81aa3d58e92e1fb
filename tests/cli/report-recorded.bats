#!/usr/bin/env bats
# `irgrind report` on what the plugin records of programs/split.c.

load ../common
load report/common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O0 -g -I"$ROOT/include" -o split "$PROGRAMS/split.c"
    irgrind run -q --callgrind-out-file=split.out -- ./split
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# stacks_to_leaf OPTION...
stacks_to_leaf() {
    irgrind report --view=folded --focus=leaf "$@" split.out 2>/dev/null | sed 's/.*;main;//'
}

@test "two callers that reach a leaf through one function get the exact split" {
    assert_equal "$(stacks_to_leaf --no-inline)" "dear;shared;leaf $((2 * 500000 + 1))
leaf $((2 * 70000 + 1))
cheap;shared;leaf $((30 * (2 * 100 + 1)))"
}

@test "inlined frames are marked, and move no cost" {
    assert_equal "$(stacks_to_leaf)" "dear;shared;leaf 1000001
wrapper (inlined);leaf 140001
cheap;shared;leaf 6030"
    assert_contains "$(irgrind report --view=tree split.out)" "wrapper (inlined)"
    assert_contains "$(irgrind report --inline split.out)" "wrapper (inlined)"
    assert_lacks "$(irgrind report split.out)" "(inlined)"
}

@test "a view without inlined frames has no caveat about them" {
    assert_lacks "$(irgrind report --view=tree --focus=dear split.out)" "Inlined frames"
    assert_lacks "$(irgrind report --view=scopes --inline --format=text split.out)" "Inlined frames"
}

@test "a named scope holds what ran inside it" {
    local name calls total
    read -r name calls _ total _ < <(irgrind report --view=scopes split.out | sed -n 2p)
    assert_equal "$name $calls" "phase 1"
    ((total > 1000001 && total < 1000101))
}

@test "every view of a recording adds up to its totals line" {
    adds_up "$(sed -n 's/^totals: //p' split.out)" split.out
}

@test "every view of callgrind's recording adds up too" {
    valgrind -q --tool=callgrind --callgrind-out-file=stock.out ./split
    adds_up "$(sed -n 's/^totals: //p' stock.out)" stock.out
}

@test "JSON says its format as the other commands do, and under its older name" {
    run -0 irgrind report --format=json "$ROOT/tests/released/0.1.0/flat.callgrind"
    assert_equal "$(jq -c '[.format, .version]' <<<"$output")" "[1,1]"
}
