#!/usr/bin/env bats
# Stacks and regions in Go, whose goroutines change threads and whose stacks move.
# shellcheck disable=SC2030,SC2031 # each test sets its own GODEBUG

load ../common
load plugin

setup_file() {
    needs go
    export GOCACHE=$ROOT/build/go-cache
    go build -o "$BATS_FILE_TMPDIR/program" "$PROGRAMS/go/goroutines.go"
    go build -o "$BATS_FILE_TMPDIR/stripped" -ldflags=-s "$PROGRAMS/go/goroutines.go"
}

# On arm64, Go crashes under Valgrind's own tools. A flat profile does without all that is tested here.
reference() {
    if [[ $ARCH == amd64 ]]; then
        callgrind "$@"
    else
        profile --record=flat --callgrind-out-file=stock "$@"
    fi
}

# LEAF is what that counts in leaf(100000): the difference that a mode with one such call makes.
setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{program,stripped} .
    if [[ ! -f $BATS_FILE_TMPDIR/leaf ]]; then
        GODEBUG=asyncpreemptoff=1 reference ./program && without=$(ask_of stock self main.leaf)
        GODEBUG=asyncpreemptoff=1 reference ./program plain
        echo $(($(ask_of stock self main.leaf) - without)) >"$BATS_FILE_TMPDIR/leaf"
    fi
    LEAF=$(<"$BATS_FILE_TMPDIR/leaf")
    ((LEAF > 100000))
}

@test "a region and its stacks survive a stack's growth, a switch and a panic, even when stripped" {
    needs_core LOCK
    export GODEBUG=asyncpreemptoff=1 # it runs for about the 10 ms after which Go sends a signal
    for program in ./program ./stripped; do
        pinned --collect-in=main.{grows,yields,recovers} $program grows yields recovers
        expect "runtime.main;main.main;main.grows;main.deep;main.deeper;main.deep;main.leaf $LEAF
runtime.main;main.main;main.grows;main.leaf $LEAF
runtime.main;main.main;main.recovers;main.leaf $LEAF
runtime.main;main.main;main.yields;main.leaf $((3 * LEAF))" stacks main.leaf
        expect "3 $((3 * LEAF))" call main.yields main.leaf
        assert_exact
    done
}

@test "a region holds the goroutines that it starts, and no others" {
    export GODEBUG=asyncpreemptoff=1 # without the levers, a signal would come by real time
    for run in pinned profile; do
        $run --collect-in=main.fans ./program fans plain
        expect $((4 * LEAF)) self main.leaf
        expect "4 $((4 * LEAF))" call main.worker main.leaf
    done
}

@test "work that a region hands to an earlier goroutine is reported as beside it" {
    needs_core LOCK
    export GODEBUG=asyncpreemptoff=1
    pinned --collect-in=main.delegates ./program pools
    local beside
    beside=$(awk '$1 == "#:beside" { print $2 }' out)
    # At most 20 * 7777 rounds of `outside` run meanwhile too.
    ((beside >= LEAF && beside < 3 * LEAF))
    pinned --collect-in=main.plain ./program plain
    run ! grep '^#:beside' out
}

@test "a goroutine that a signal preempts keeps its stack" {
    GOMAXPROCS=1 pinned ./program preempted
    [[ $(ask_of out stacks runtime.asyncPreempt2) == *'main.main;main.preempted;main.leaf;runtime.asyncPreempt'* ]]
    assert_equal "$(ask_of out callers main.leaf)" 'main.main main.outside main.preempted'
}
