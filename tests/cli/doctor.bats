#!/usr/bin/env bats
# shellcheck disable=SC2016 # other shells, and make, expand these
load ../common

setting() {
    sed -n "s/^#define $1 \"\(.*\)\"/\1/p" "$BUILD/config.h"
}

launcher() {
    irgrind doctor -- ./absent | sed -n 's/^ok  *Valgrind .*, //p'
}

# with_file_replaced FILE REPLACEMENT COMMAND...: only the command sees the change.
with_file_replaced() {
    unshare -Urm sh -c 'mount --bind "$2" "$1" && shift 2 && exec "$@"' sh "$@"
}

needs_mounts() {
    with_file_replaced "$PWD" "$PWD" true 2>/dev/null || skip "no user namespaces"
}

@test "a sound installation passes" {
    run -0 irgrind doctor
    assert_contains "$output" "ok    Valgrind   $(setting VALGRIND_VERSION), /"
    [[ $output =~ ok\ +counting\ +/bin/true\ ran\ [1-9][0-9,]+\ instructions ]]
    assert_lacks "$output" FAIL
}

@test "a program's missing lines and names are told apart" {
    gcc -g -o full "$PROGRAMS/shapes.c"
    run -0 irgrind doctor -- ./full
    assert_contains "$output" "ok    symbols    $PWD/full has names and lines"
    strip --strip-debug -o plain full
    run -0 irgrind doctor -- ./plain
    [[ $output == *"$PWD/plain has no source lines for"*"fix: Compile it with -g"* ]]
    strip -o bare full
    run -0 irgrind doctor -- ./bare
    assert_contains "$output" "$PWD/bare has no function names for 100% of its instructions"
}

@test "a failure is traced to the program, the options or the scratch folder" {
    run -2 irgrind doctor -- sh -c 'echo oh no >&2; exit 3'
    [[ $output == *"exited with status 3"*"oh no"*"fix: Other programs can be counted"* ]]
    VALGRIND_OPTS=--leak-check=full run -2 irgrind doctor
    [[ $output == *--leak-check=full*"fix: Remove other tools' options"* ]]
    run -2 env TMPDIR="$PWD/absent" irgrind doctor
    assert_contains "$output" "fix: Set TMPDIR"
}

@test "a missing plugin is named" {
    [[ ! -e $(make -s -C "$BUILD" --eval 'show: ; @echo $(pkglibexecdir)' show) ]] ||
        skip "irgrind is installed"
    cp "$BUILD/irgrind" .
    run -2 ./irgrind doctor
    [[ $output == "FAIL  plugin "*"make install"* ]]
}

@test "without libc's debug symbols, their package is named" {
    needs_mounts
    [[ -d /usr/lib/debug ]] || skip "no debug symbols to hide"
    mkdir empty
    run -0 with_file_replaced /usr/lib/debug empty irgrind doctor
    assert_contains "$output" "fix: Install libc6-dbg"
}

@test "after Valgrind is upgraded, counting goes on and the change is noted" {
    needs_mounts
    local launcher
    launcher=$(launcher)
    cp "$launcher" old
    printf '#!/bin/sh\ncase $* in *--version) echo valgrind-9.9.9;; *) exec %s "$@";; esac\n' \
        "$PWD/old" >new
    chmod +x new
    run -0 with_file_replaced "$launcher" new irgrind doctor
    [[ $output == *"note  Valgrind "*"is now version 9.9.9"*"fix: Build and install"* ]]
    assert_contains "$output" "ok    counting"

    run -2 with_file_replaced "$launcher" /bin/false irgrind doctor
    [[ $output == *"FAIL  Valgrind"*"fix: Install the valgrind package again"* ]]
}
