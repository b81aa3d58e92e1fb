# Loaded by the tests of the plugin, after common.bash.
# shellcheck shell=bash

export VALGRIND_LIB=$BUILD/tool/plugin/lib
ARCH=$(sed -n 's/^#define VALGRIND_PLATFORM "\(.*\)-linux"$/\1/p' "$BUILD/config.h")

# per_arch AMD64 ARM64: prints the one that applies.
per_arch() {
    [[ $ARCH == amd64 ]] || shift
    echo "$1"
}

only_on() {
    [[ $ARCH == "$1" ]] || skip "it is about $1"
}

# has_core FEATURE: whether configure found HAVE_CORE_FEATURE.
has_core() {
    grep -q "define HAVE_CORE_$1 " "$BUILD/config.h"
}

needs_core() {
    has_core "$1" || skip "this build does without that part of Valgrind's core"
}

# All that this build has, so that it warns of none.
export LEVERS=yes
has_core LOCK || LEVERS=entropy,clock,stack,cpu,loader,limits,listings,dates,inodes,host

# On arm64, Valgrind tells callgrind that each unconditional branch is a call.
needs_callgrinds_calls() {
    [[ $ARCH == amd64 ]] || skip "callgrind takes jumps for calls"
}

if [[ $ARCH == arm64 && $HOSTTYPE != aarch64 ]]; then
    # shellcheck source=tests/arm64/emulated.bash
    source "$ROOT/tests/arm64/emulated.bash"
else
    # The Valgrind that this build is for need not be the first on PATH.
    PATH=$(sed -n 's/^#define VALGRIND_BINDIR "\(.*\)"$/\1/p' "$BUILD/config.h"):$PATH

    # natively PROGRAM...: runs it without Valgrind.
    natively() { "$@"; }

    # steps_of PROGRAM: how many instructions it takes when it is single-stepped.
    steps_of() { gcc -o stepper "$PROGRAMS/stepper.c" && ./stepper "$1"; }

    # not_emulated REASON: skips the test under qemu-user.
    not_emulated() { :; }
fi

# build SOURCE [FLAG...]: compiles a file of tests/programs, or its port to this processor, to ./program.
build() {
    local source=$PROGRAMS/$1 compiler=gcc
    [[ ! -f $PROGRAMS/$ARCH/$1 ]] || source=$PROGRAMS/$ARCH/$1
    shift
    [[ $source == *.cpp ]] && compiler=g++
    [[ $source == *.S ]] && set -- -nostdlib -static "$@"
    "$compiler" -g -I"$ROOT/include" -o program "$source" "$@"
}

# profile [OPTION...] PROGRAM...: runs the plugin, with stacks so that `ask` can cross-check it.
profile() {
    valgrind -q --tool=irgrind --record=stacks --callgrind-out-file=out "$@"
}

# pinned [OPTION...] PROGRAM...: the same with every lever, children included. A hang is a failure.
pinned() {
    timeout -s KILL 120 valgrind -q --tool=irgrind --record=stacks --callgrind-out-file=out \
        --defer-lines=yes --deterministic="$LEVERS" --trace-children=yes "$@"
}

# assert_exact: `pinned` wrote a profile, and no file gives a reason why its count may vary.
assert_exact() {
    grep -q '^#:levers' out* || fail 'no profile was written with levers'
    assert_equal "$(cat out* | grep '^#:inexact')" ''
}

# callgrind [OPTION...] PROGRAM...: the same with callgrind, into ./stock.
callgrind() {
    valgrind -q --tool=callgrind --callgrind-out-file=stock "$@"
}

# ask_of 'FILES' QUESTION [ARGUMENT...]: see query.py. FILES is a glob.
ask_of() {
    local files
    mapfile -t files < <(compgen -G "$1")
    ((${#files[@]})) || fail "no file matches $1"
    python3 -S "$ROOT/tests/plugin/query.py" "${files[@]}" -- "${@:2}"
}

# expect_of 'FILES' ANSWER QUESTION [ARGUMENT...]
expect_of() {
    local answer
    answer=$(ask_of "$1" "${@:3}") || return
    assert_equal "$answer" "$2"
}

# expect ANSWER QUESTION [ARGUMENT...]: of all the files that `profile` wrote.
expect() {
    expect_of 'out*' "$@"
}

# expect_as_callgrind SUFFIX QUESTION [ARGUMENT...]: out and stock, with that suffix, agree.
expect_as_callgrind() {
    local answer
    answer=$(ask_of "stock$1" "${@:2}") || return
    [[ $answer =~ [1-9] ]] || fail "callgrind's answer is empty: $answer"
    expect_of "out$1" "$answer" "${@:2}"
}
