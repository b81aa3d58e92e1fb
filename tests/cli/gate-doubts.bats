#!/usr/bin/env bats
# Runs that succeed without doing their work, or without reaching the code that changed.

load ../common
load repository

# program BODY: of a main that has `argc`, `argv` and the spinner `checksum`.
program() {
    printf '%s\n' '#include "spin.h"' '#include <stdio.h>' '#include <stdlib.h>' '#include <string.h>' \
        'SPINNER(checksum);' "int main(int argc, char **argv) { $1 return 0; }" >app.c
}

@test "a missing input, a usage message and a complaint are pointed out, unless expect is set" {
    program 'if (argc > 1) fopen(argv[1], "r"); else puts("Usage: app FILE"); fopen(".apprc", "r");'
    echo './app absent.txt; /bin/false; true' >quiet.sh
    suite 'build: gcc -static -o app app.c' 'benchmarks:' '  - {name: fine, command: ./app app.c}' \
        '  - {name: typo, command: ./app data/absent}' '  - {name: usage, command: ./app}' \
        '  - {name: script, command: sh quiet.sh}' '  - {name: checked, command: ./app, expect: Usage}' \
        "  - {name: complaint, command: [sh, -c, 'echo app: error: no rows >&2']}"
    commit
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[] | "\(.name):\(.notes | map(" " + split(". Check")[0]) | join(""))"')" \
        'checked:
complaint: The candidate wrote of a failure to standard error
fine:
script: The candidate tried to read absent.txt, which does not exist
typo: The candidate tried to read data/absent, which does not exist
usage: The candidate printed its usage'
    assert_contains "$output" 'printed its usage'
}

@test "giving up is no improvement" {
    program 'checksum(100000); fputs("app: error: no rows\n", stderr);'
    commit
    program 'checksum(90000); fputs("app: error: no rows\n", stderr);'
    gate 0 --against HEAD
    git checkout -q HEAD~ app.c
    commit
    program 'checksum(500000); fputs("app: error: no rows\n", stderr);'
    gate 2 --against HEAD
    assert_contains "$output" 'because it gave up'
    gate 0 --against HEAD --accept=app
}

@test "a variable or an option that only the suite still has is a changed definition" {
    local body='checksum(getenv("SIZE") ? 90000 : 10); checksum(strcmp(argv[1], "--large") ? 10 : 90000);'
    program "$body"
    suite 'build: gcc -static -o app app.c' 'benchmarks: [{name: app, command: ./app --large, env: {SIZE: 1}}]'
    commit
    program "${body//90000/50000}"
    gate 0 --against HEAD
    program "${body/SIZE/APP_SIZE}"
    gate 2 --against HEAD
    assert_contains "$output" 'no source mentions any more: not set → ["SIZE"]'
    program "${body/large/larger}"
    gate 2 --against HEAD
    assert_contains "$output" '["--large"]'
    gate 0 --against HEAD --accept=app

    sed -i s/--large/-l/ irgrind.yml
    program "${body/--large/-l}"
    commit
    program "${body/--large/-b}"
    gate 2 --against HEAD
    assert_contains "$output" '["-l"]'
}

@test "a changed source in which no counted code lies is listed, but not one that was inlined" {
    echo 'int idle(int n) { return n + 1; }' >idle.c
    echo 'static inline int busy(int n) { __asm__ volatile("nop"); return n + 1; }' >busy.c
    program 'checksum(ROUNDS + busy(argc));'
    suite 'build: gcc -O1 -g -static -include rounds.h -include busy.c -o app app.c idle.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 9000
    sed -i s/1/2/ idle.c busy.c
    gate 0 --against HEAD
    assert_contains "$output" 'no benchmark counts any code of idle.c, so'
}

@test "a link out of the repository, and a suite file that moved, are pointed out" {
    mv spin.h ..
    ln -s "$BATS_TEST_TMPDIR/spin.h" .
    commit
    mkdir perf
    git mv irgrind.yml perf
    sed -i 's/^build: /&cd ..; /; s/command: /&./' perf/irgrind.yml
    gate 0 --against HEAD -c perf/irgrind.yml --keep=../kept
    assert_contains "$output" 'Both sides followed spin.h out of the repository'
    assert_contains "$output" "The base's irgrind.yml is gone"
    gate 2 ../kept/base ../kept
    assert_contains "$output" '../kept holds both sides'
}

@test "less data behind slower code is an error, wherever it came from, and a note in stored results" {
    local body='FILE *in = fopen("made", "r"); while (getc(in) != EOF) checksum(1000);'
    program "$body"
    printf %0100d 0 >fixture
    echo made >>.gitignore
    suite 'build: gcc -static -o app app.c; cp fixture made' 'benchmarks: [{name: app, command: ./app}]'
    commit
    irgrind bench --build -o ../base
    printf %050d 0 >fixture
    program "${body/1000/1500}"
    gate 2 --against HEAD
    assert_contains "$output" 'bytes of input: 100 → 50'
    assert_contains "$output" "Each side's build read its own fixture"
    irgrind bench --build -o ../candidate
    gate 0 ../base ../candidate
    assert_contains "$output" 'such as made: 50 bytes, and 100 in the base'
    assert_contains "$output" 'A call of checksum costs 50% more, but there are fewer'

    printf %0100d 0 >fixture
    program "${body/1000/500}"
    gate 0 --against HEAD
    assert_equal "$(verdict '[.notes[], .benchmarks[].notes[]]')" '[]'
}

@test "a stored candidate is pointed out unless the checkout holds one of the two sides" {
    irgrind bench --build -o ../base
    rounds 9000
    irgrind bench --build -o ../candidate
    gate 0 ../base ../candidate
    assert_lacks "$output" 'this checkout'
    rounds 20000
    gate 0 ../base ../candidate
    assert_contains "$output" 'with changes, which is not what this checkout holds now'
    git checkout -q rounds.h
    gate 0 ../base ../candidate
    assert_lacks "$output" 'this checkout'
}

@test "a base that is ahead, or behind its namesake on another remote, is pointed out" {
    git switch -q -c topic
    commit
    git update-ref refs/remotes/parent/main HEAD
    gate 0 --against main
    assert_contains "$output" 'lacks 1 of the commits that HEAD has from parent/main'
    git switch -q main
    gate 0 --against topic
    assert_contains "$output" 'HEAD lacks 1 of the commits of topic'
}

@test "what may defeat a change to the build is listed, and so is any file that nothing uses" {
    echo 'int outer;' >../outer.c
    gcc -c -xc /dev/null -o kept.o
    echo "app:; gcc -static -include rounds.h -o app app.c kept.o $BATS_TEST_TMPDIR/outer.c" >Makefile
    suite 'build: make -s' 'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 9000
    touch speed.patch NEWS.md
    CFLAGS=-O2 gate 0 --against HEAD
    assert_equal "$(verdict .notes)" '["Neither the build nor a benchmark uses speed.patch, so the changes there are not measured."]'
    echo 'CFLAGS ?= -O0' >>Makefile
    CFLAGS=-O2 gate 0 --against HEAD
    assert_contains "$output" "Makefile changed, but the build took kept.o, $BATS_TEST_TMPDIR/outer.c as it found them"
    assert_contains "$output" 'your environment sets CFLAGS'
    assert_contains "$output" 'Lines with compiler flags changed in Makefile'
}

@test "a stored base that is dirty, or of another branch, is pointed out" {
    git switch -q -c other
    rounds 20000
    irgrind bench --build -o ../dirty
    commit
    irgrind bench -o ../other
    git switch -q -c topic main
    irgrind bench --build -o ../main
    rounds 9000
    commit
    irgrind bench --build -o ../topic
    gate 0 ../main ../topic
    assert_equal "$(verdict .notes)" '[]'
    gate 0 ../dirty ../topic
    assert_contains "$output" 'The base was counted with uncommitted changes'
    gate 0 ../other ../topic
    assert_contains "$output" 'is not on the main branch'
    git branch -f main other
    gate 0 ../other ../topic
    assert_contains "$output" 'which the candidate does not come of'
}

@test "commits of the change that the base has too are pointed out" {
    git update-ref refs/remotes/origin/main HEAD
    commit
    git switch -q -c topic
    commit
    git update-ref refs/remotes/origin/topic HEAD
    gate 0 --against main
    assert_contains "$output" 'includes 1 of the commits that are yet to be merged'
    gate 0 --against origin/topic
    assert_contains "$output" 'includes 2 of the commits'
    gate 0 --against origin/main
    assert_lacks "$output" 'to be merged'
}

@test "a change that the working tree lacks, and a copy that stands in for one, are pointed out" {
    mkdir original
    cp rounds.h original
    sed -i 's|^build: |&cat original/rounds.h >/dev/null; |' irgrind.yml
    commit
    echo '#define ROUNDS 20000' >original/rounds.h
    gate 0 --against HEAD
    assert_contains "$output" 'used the unchanged rounds.h beside original/rounds.h'
    git add -A
    cp rounds.h original
    gate 0 --against HEAD
    assert_contains "$output" 'lacks the committed or staged changes to original/rounds.h, so'
}

@test "a result that a benchmark finds is pointed out, whoever left it" {
    program 'if (!fopen(argv[1], "r")) checksum(9000), fopen(argv[1], "w");'
    suite 'build: gcc -static -o app app.c' 'benchmarks:' '  - {name: first, command: ./app shared}' \
        '  - {name: second, command: ./app shared}' '  - {name: primed, command: ./app own, setup: ./app own}' \
        '  - {name: fed, command: ./app input, setup: touch input}'
    commit
    gate 0 --against HEAD -j1 --filter=fed
    assert_lacks "$output" 'left it'
    gate 0 --against HEAD -j1
    assert_contains "$output" 'second used shared as an earlier counted run left it'
    assert_contains "$output" 'primed used own as its own code in'
    assert_lacks "$output" 'first used'
}

@test "a variable of a changed rule that a script sets, and an edit that the build undoes, are pointed out" {
    # shellcheck disable=SC2016
    printf '%s\n' 'CHECKS = 0' 'app:; gcc -static -DCHECKS=$(CHECKS) -include rounds.h -o app app.c' >Makefile
    echo 'git checkout -q rounds.h; make -s CHECKS=0 OTHER=1' >ci.sh
    suite 'build: sh ci.sh' 'benchmarks: [{name: app, command: ./app}]'
    commit
    sed -i '1s/0/1/' Makefile
    rounds 20000
    gate 0 --against HEAD
    assert_contains "$output" 'your environment sets CHECKS, which'
    assert_contains "$output" 'The build wrote over rounds.h'
}

@test "a fall by over half gets a note, and so does a large rise that steady sets aside" {
    program 'checksum(ROUNDS);'
    rounds 900000
    commit
    rounds 9000
    gate 0 --against HEAD
    assert_contains "$output" 'It does less than half'
    program 'for (int i = 0; i < 9000; i++) free(malloc(ROUNDS));'
    rounds 1000
    commit
    rounds 2048
    gate 0 --against HEAD
    assert_contains "$output" 'that steady sets aside'
    program 'checksum(900000); for (int i = 0; i < 1000; i++) free(malloc(ROUNDS));'
    rounds 1000
    commit
    rounds 2048
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[0] | .layout / .base | . > 0.05 and . < 0.25')" true
    assert_contains "$output" 'that steady sets aside'
    program 'checksum(ROUNDS * 100);'
    echo 'threshold: 200%' >>irgrind.yml
    rounds 1000
    commit
    rounds 2000
    gate 0 --against HEAD
    assert_lacks "$output" 'sets aside'
}

@test "a namesake is no copy if the changed source ran too" {
    mkdir one two
    echo 'void NAME(void) { for (volatile int i = 0; i < 1000; i++); }' | tee one/part.c >two/part.c
    program 'void one(void), two(void); one(); two();'
    suite 'build: gcc -g -c -DNAME=two two/part.c && gcc -g -static -DNAME=one -o app app.c one/part.c part.o' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    sed -i s/1000/2000/ one/part.c
    gate 1 --against HEAD
    assert_lacks "$output" 'used the unchanged'
}

@test "a committed header in place of its template, skipped programs and a build of git's files are pointed out" {
    cp rounds.h rounds.h.in
    suite 'build: mkdir out; cp rounds.h.in out/rounds.h; gcc -static -Iout -include rounds.h -o app app.c' \
        "benchmarks: [{name: app, command: [sh, -c, ./app], options: --trace-children-skip=*/app}]"
    commit
    echo '#define ROUNDS 20000' >rounds.h.in
    gate 0 --against HEAD
    assert_contains "$output" 'used the unchanged rounds.h beside rounds.h.in'
    assert_contains "$output" 'The programs that --trace-children-skip=*/app leaves out are not measured.'

    suite 'build: mkdir out; git archive HEAD | tar -xC out; cd out; gcc -static -include rounds.h -o ../app app.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 9999
    commit
    rounds 20000
    gate 0 --against HEAD~
    assert_contains "$output" 'so uncommitted changes are not measured'
}
