# Loaded after common by the tests that gate real git repositories. Each starts in one whose program
# spins for ROUNDS rounds; a spinner executes 2N + 1 instructions for N rounds.
# shellcheck shell=bash

setup() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 EMAIL=test@example.org
    export GIT_AUTHOR_NAME=Test GIT_COMMITTER_NAME=Test
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache TMPDIR=$BATS_TEST_TMPDIR/tmp
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=protocol.file.allow GIT_CONFIG_VALUE_0=always
    mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    git init -q -b main
    cp "$PROGRAMS/spin.h" .
    cat >app.c <<'END'
#include "spin.h"
#include <stdio.h>
#include <stdlib.h>
SPINNER(checksum);
static void header(void) { checksum(500000); }
static void body(void) { checksum(ROUNDS); }
int main(void) { header(); body(); return printf("%s %p\n", __FILE__, getenv("ABSENT")) < 0; }
END
    rounds 10000
    echo app >.gitignore
    cat >irgrind.yml <<'END'
build: gcc -g -static -include rounds.h -o app "$PWD/app.c"
benchmarks:
  - {name: app, command: ./app}
END
    commit
}

rounds() {
    echo "#define ROUNDS $1" >rounds.h
}

commit() {
    git add -A
    git commit -q --allow-empty -m Change
}

# gate STATUS OPTION...: leaves the text in $output and the JSON for `verdict`.
gate() {
    run "-$1" irgrind gate --format=json:"$BATS_TEST_TMPDIR/gate.json" "${@:2}"
}

# verdict FILTER
verdict() {
    jq -rc "$1" "$BATS_TEST_TMPDIR/gate.json"
}

# Every file of the checkout and its repository, with its time and contents.
snapshot() {
    find . -printf '%p %T@\n' -type f -exec cksum {} + | sort
}

# assert_delta N: of the first benchmark in the last verdict.
assert_delta() {
    assert_equal "$(verdict '.benchmarks[0].delta')" "$1"
}

# suite LINE...
suite() {
    printf '%s\n' "$@" >irgrind.yml
}

# A program that spins for as many rounds as the file that it is given says, or its standard input.
add_reader() {
    cat >app.c <<'END'
#include "spin.h"
#include <stdio.h>
SPINNER(checksum);
int main(int argc, char **argv) {
    long rounds;
    FILE *input = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!input || fread(&rounds, sizeof rounds, 1, input) != 1) return perror("no input"), 0;
    rounds &= 0xfffff; /* whatever else the file may hold */
    checksum(rounds);
}
END
}

# input FILE ROUNDS: for that program, which takes as long to read any number.
input() {
    mkdir -p "$(dirname "$1")"
    perl -e 'print pack "q", shift' "$2" >"$1"
}
