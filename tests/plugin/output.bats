#!/usr/bin/env bats
# The profile as a file, the exit report and the command line.
# shellcheck disable=SC2154 # `run` sets stderr

load ../common
load plugin

setup() {
    cd "$BATS_TEST_TMPDIR" && build flow.c
}

header_of() {
    sed -E '/^(ob|fl)=/,$d; s/^(creator|pid|summary|desc: Timerange):.*/\1/' "$1"
}

@test "the header is laid out as callgrind's" {
    profile ./program split 'a\b' $'c\nd'
    callgrind ./program split 'a\b' $'c\nd'
    assert_equal "$(header_of out)" "$(header_of stock)"
}

@test "by default the plugin records a graph, in callgrind.out.PID, and reports as callgrind does" {
    run -0 --separate-stderr valgrind --tool=irgrind ./program split
    total=$(ask_of 'callgrind.out.[0-9]*' total)
    assert_contains "$stderr" "== Collected : $total"$'\n'
    assert_equal "$(sed -n 's/^==[0-9]*== I   refs:      //p' <<<"$stderr" | tr -d ,)" "$total"
    grep -qx '#:record graph' callgrind.out.*
}

@test "irgrind run needs nothing set, records stacks and returns the program's status" {
    not_emulated "a program cannot exec another"
    run -2 env -u VALGRIND_LIB irgrind run -q --callgrind-out-file=out -- ./program nothing
    grep -qx '#:record stacks' out
    assert_equal "$output" ''
}

@test "every spelling of the profile holds the same costs, and the stock script reads it quietly" {
    profile ./program jumps
    costs=$(ask_of out functions)
    for options in '--compress-strings=no --compress-pos=no' --dump-instr=yes \
        '--dump-instr=yes --dump-line=no --collect-jumps=yes'; do
        # shellcheck disable=SC2086
        profile $options ./program jumps
        expect "$costs" functions
        run -0 --separate-stderr callgrind_annotate --inclusive=yes --tree=both --auto=no out
        assert_equal "$stderr" ''
    done
}

@test "no inclusive cost passes 100% in the stock script" {
    profile ./program mutual
    run -0 callgrind_annotate --inclusive=yes --show-percs=no --auto=no out
    assert_equal "$(tr -d , <<<"$output" | awk '/^ *[0-9]+ / { print $1 }' | sort -n | tail -n 1)" \
        "$(ask_of out total)"
}

@test "an unwritable path fails before the program runs" {
    run -1 profile --callgrind-out-file=no/such/folder touch ran
    assert_contains "$output" 'no/such/folder'
    [[ ! -e ran ]]
}

@test "a full disk is an error" {
    run -2 profile --callgrind-out-file=/dev/full ./program split
    assert_contains "$output" 'cannot write the profile /dev/full'
}

@test "a write that fails halfway leaves no short file" {
    limited() { (trap '' XFSZ && ulimit -f 8 && profile ./program split); }
    run -2 limited
    assert_contains "$output" 'cannot write the profile'
    [[ ! -s out ]]
}

@test "options for other events are refused, and point to callgrind" {
    for option in --simulate-wb=no --simulate-hwpref=yes --cacheuse=yes --collect-alloc=yes; do
        run -1 profile $option ./program split
        assert_contains "$output" --tool=callgrind
    done
}

@test "cache geometry is ignored when --cache-sim=no follows" {
    profile --I1=32768,8,64 --cache-sim=yes --cache-sim=no --branch-sim=no ./program split
    expect 2043 self leaf
}

@test "a bad value is refused with its option" {
    for option in --record=all --dump-line=1 --seed=-1 --max-contexts=0 --deterministic=luck \
        --separate-callersX=f; do
        run -1 profile $option ./program split
        assert_contains "$output" "$option: "
    done
}
