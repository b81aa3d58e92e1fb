#!/usr/bin/env bats
# Counts against single-stepping, arithmetic and callgrind.

load ../common
load plugin

assert_as_stepped() {
    local steps record
    steps=$(steps_of ./program)
    for record in flat graph stacks; do
        profile --record=$record --check-ir=yes ./program
        expect "$steps" total
    done
}

# Callgrind never books a program's last block: in _exit, 2 instructions, or 7 on arm64.
assert_as_callgrind() {
    profile "$@" >/dev/null
    callgrind "$@" >/dev/null
    expect $(($(ask_of stock total) + $(per_arch 2 7))) total
}

@test "assembly counts as it single-steps" {
    build paper.S
    assert_as_stepped
    build odd.S
    assert_as_stepped
}

@test "C with && and || chains, a jump table and recursion counts as it single-steps" {
    for level in -O1 -O2; do
        build freestanding.c $level -nostdlib -static -Wl,-e,begin
        assert_as_stepped
    done
}

@test "self costs are those worked out on paper, in every mode" {
    build paper.S
    for record in flat graph stacks; do
        profile --record=$record --show-below-main=yes ./program
        expect "13 41 24 2 $(per_arch 23 26) 527" self _start countdown middle tail recurse branches
    done
}

@test "calls and inclusive costs are those worked out on paper" {
    build paper.S
    for record in graph stacks; do
        profile --record=$record --show-below-main=yes ./program
        expect '2 32' call _start countdown
        expect '1 11' call _start tail
        expect '1 9' call tail countdown
        expect '0 0' call countdown countdown
        expect "1 $(per_arch 23 26)" call _start recurse
        expect '4 0' call recurse recurse
    done
}

@test "a flat profile has no calls" {
    build paper.S
    profile --record=flat ./program
    expect 41 self countdown
    run -1 grep -E '^(cfn|calls)=' out
}

@test "lines and instructions have their own counts" {
    build paper.S
    profile --dump-instr=yes ./program
    expect '1 100 100 50 50 25 100 100 1' lines branches
    expect '1 1 7 7 7 1' instructions middle
}

@test "blocks are disjoint where code jumps into the middle of one" {
    build paper.S
    profile --record=flat --dump-blocks=yes ./program
    expect "$(per_arch $'0 7 1 2\n7 6 7 21\n13 1 1 1' $'0 8 1 2\n8 12 7 21\n20 4 1 1')" blocks middle
    expect "$(per_arch $'0 4 5 10\n4 7 4 8\n11 1 5 5' $'0 4 5 5\n4 12 4 12\n16 4 4 4\n20 4 5 5')" blocks recurse
}

@test "cost follows the symbol through odd control flow, and rep counts as in callgrind" {
    build odd.S -DREP
    profile --show-below-main=yes ./program
    expect "6 4 2 4 301 4 $(per_arch 15 0)" self finds_itself retpoline falls lands long_run atomic fill
    expect '1 6' call _start finds_itself
    expect '1 6' call _start retpoline
    expect '1 4' call _start falls
    expect "0 $(per_arch 19 16) 1 4" blocks atomic
}

@test "counts survive eviction from the translation cache" {
    not_emulated "it takes over a minute"
    build sprawl.S
    run -0 profile --engine=vex --num-transtab-sectors=2 --avg-transtab-entry-size=50 --stats=yes -v ./program
    [[ $output =~ 'sectors recycled '[1-9] ]]
    expect "$(per_arch 180003 180006) 180000" self sprawl leaf
    expect '180000 180000' call sprawl leaf
}

@test "counts survive a flush of the direct engine's cache" {
    only_on amd64
    build sprawl.S
    profile --code-cache=1200 ./program
    expect '180003 180000' self sprawl leaf
    expect '180000 180000' call sprawl leaf
}

@test "an exclusive store fails only if the value has changed" {
    only_on arm64
    build exclusive.S
    profile --record=flat --dump-blocks=yes ./program
    expect 7000005 total
    pinned ./program
    expect 7000005 total
}

@test "sqlite3 totals as under callgrind" {
    needs sqlite3
    assert_as_callgrind sqlite3 :memory: 'SELECT sum(value) FROM generate_series(1, 2000)'
}

@test "xz totals as under callgrind" {
    needs xz
    assert_as_callgrind xz -T1 -c "$ROOT/COPYING"
}

@test "a C++ program totals as under callgrind" {
    build workloads/containers.cpp -O2
    assert_as_callgrind ./program 2000
    needs_callgrinds_calls
    expect_as_callgrind '' self main malloc
}

@test "a Rust program's functions cost what they do under callgrind" {
    needs rustc
    rustc -O -g -o program "$PROGRAMS/workloads/words.rs"
    # Start-up parses /proc/self/maps, which names the tool.
    profile --collect-in=words::main ./program 2000
    callgrind --toggle-collect=words::main ./program 2000
    expect_as_callgrind '' total
}
