# Loaded by every .bats file. Each test runs in an empty folder of its own, with the build's
# `irgrind` first on PATH.
# shellcheck shell=bash disable=SC2034

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${IRGRIND_BUILD:-$ROOT/build/default}
PROGRAMS=$ROOT/tests/programs
NEWEST_PYTHON=$ROOT/build/python/bin/python3 # from scripts/test
PATH=$BUILD:$PATH
unset MAKEFLAGS MFLAGS # they name a job server whose descriptors are closed, which rustc dies of

# Other people's profiles are not distributed; see docs/development.md.
FOREIGN_PROFILES=${IRGRIND_FOREIGN_PROFILES:-$ROOT/../shared/profiles}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# needs COMMAND...: skips the test where one is not installed.
needs() {
    local command
    for command; do
        command -v "$command" >/dev/null || skip "$command is not installed"
    done
}

needs_foreign_profiles() {
    [[ -d $FOREIGN_PROFILES ]] || skip "no folder of foreign profiles"
}

# fail LINE...
fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected: $2" "     got: $1"
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

# assert_lacks TEXT PART
assert_lacks() {
    [[ $1 != *"$2"* ]] || fail "did not expect: $2" "in: $1"
}

# eventually COMMAND...: waits for the command to succeed.
eventually() {
    local _
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    fail "never true: $*"
}

is_gone() {
    ! kill -0 "$1" 2>/dev/null
}
