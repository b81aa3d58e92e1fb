#!/usr/bin/env bats
# Names for generated code. Each piece of it takes 2 instructions a round, and 1 more.

load ../common
load plugin

setup() {
    cd "$BATS_TEST_TMPDIR" && build perf_map.c
}

@test "a perf map names code that is called or jumped to, and leaves no file" {
    for run in profile pinned; do
        $run ./program jumps leaves_no_file
        expect '21 1 41' self first stub second
        expect 'main;jumps;stub;second 41' stacks second
    done
    not_emulated "the levers lack system calls"
    assert_exact
}

@test "an address that is used again gets its new name, even for the same bytes" {
    needs_core DISCARD
    profile ./program reuses
    expect '21 41 61' self 0x0000000000000000 old new
    expect '1 61' call reuses new
}

@test "script functions have their file and line, and one name in all tiers" {
    profile ./program tiers
    expect 62 self_in '[javascript]' 'get size'
    expect 81 self_in '[python]' Box.size
    run -0 irgrind report --view=folded out
    grep -qxF 'get size (a.js:7) 62' <<<"$output"
    grep -qxF '(anonymous:9) (a.js:9) 61' <<<"$output"
    assert_equal "$(sed -n 's|^#:file [0-9]* /my|/my|p' out | sort | xargs -d '\n')" '/my app/a.js /my:app/a.py'
}

@test "bad lines are left out with a warning, and a line may come in pieces" {
    run -0 profile ./program garbles
    assert_contains "$output" 'lines that are not'
    assert_contains "$output" 'lines of over 8192 bytes'
    expect 21 self 'in pieces'
}

@test "past the limit of a map, code has no name rather than an old one" {
    needs_core DISCARD
    run -0 profile ./program overflows
    assert_contains "$output" 'passed 256 MiB'
    expect '21 0 41' self early late 0x0000000000000000
}

@test "--perf-map=no leaves the file to the program" {
    profile --perf-map=no ./program jumps removes_file
    expect 0 self first
}
