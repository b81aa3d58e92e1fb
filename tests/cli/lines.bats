#!/usr/bin/env bats
# A change explained by source line. A spinner executes 2N + 1 instructions for N rounds.
# shellcheck disable=SC2016 # messages have backquotes

load ../common
load repository

# program LINE...: each `spin(N)` is 2N + 1 instructions of the line that it stands on.
program() {
    printf '%s\n' '#define spin(n) __asm__ volatile(".rept 2 * " #n " + 1; nop; .endr")' "$@" >app.c
}

# measure SIDE: builds and counts into ../SIDE, which is then all that is left of that build.
measure() {
    gcc -O1 -g -static -o app "${2:-app.c}"
    suite 'benchmarks: [{name: app, command: ./app, collect: main}]'
    irgrind bench -o "../$1" >/dev/null
    rm app
}

# The lines of the last verdict's first function.
lines() {
    verdict '.benchmarks[0].growth[0].lines[] |
        "\(.project_file // .file):\(.base_line)>\(.candidate_line) \(.delta) \(.inlined // "-") \(.text // "-")"'
}

measure_an_inlined_change() {
    local check=('static inline void check(void) {' '    spin(100); /* <b>@old</b> */' '}')
    program "${check[@]}" 'int main(void) {' '    spin(100);' '    check();' '}'
    measure base
    program '/* A comment. */' "${check[@]/100/150}" 'int main(void) {' '/* Another. */' \
        '    spin(100);' '    check();' '}'
    sed -i s/@old/@new/ app.c
    measure candidate
}

@test "the gate names the inlined function and the line, with its text, when both trees are gone" {
    measure_an_inlined_change
    echo 'not what was counted' >app.c
    gate 1 ../base ../candidate --format=markdown:gate.md --format=html:gate.html \
        --format=github-annotations:marks
    assert_equal "$(lines)" "app.c:3>4 100 check spin(150); /* <b>@new</b> */"
    assert_contains "$output" "app.c:4 (was 3)  check    spin(150); /* <b>@new</b> */"
    assert_lacks "$output" nop
    assert_contains "$(<gate.md)" '| `app.c:4 (was 3)` | `check` | `spin(150); /* <b>@new</b> */` |'
    assert_contains "$(<gate.html)" "spin(150); /* &lt;b&gt;@new&lt;/b&gt; */"
    assert_contains "$(<gate.html)" "+ nop"
    assert_contains "$(<marks)" "::warning file=app.c,line=4,title=This line costs more::app: +100 instructions"
    assert_equal "$(wc -l <marks)" 1
    run -1 irgrind gate --verbose ../base ../candidate
    assert_contains "$output" "+ nop"
    COLUMNS=70 run -1 irgrind gate ../base ../candidate
    assert_contains "$output" $'app.c:4 (was 3)\n    in check: spin(150); /* <b>@new</b> */\n'
}

@test "text comes only from the file that was counted" {
    measure_an_inlined_change
    sed -i s/@new/@odd/ ../candidate/profiles/*.source
    gate 1 ../base ../candidate
    assert_contains "$(lines)" @new # the original is still the same
    sed -i s/@new/@odd/ app.c
    gate 1 ../base ../candidate --format=github-annotations:marks
    assert_equal "$(lines)" "app.c:3>4 100 check -"
    assert_equal "$(<marks)" ""
}

@test "a source that is newer than its program, or outside the project, is not kept" {
    echo 'static inline void secret(void) { __asm__ volatile("nop"); }' >../secret.h
    ln -s ../secret.h link.h
    program '#include "link.h"' 'int main(void) { secret(); }'
    measure fresh
    assert_equal "$(cat ../fresh/profiles/*.source)" "$(<app.c)"
    gcc -O1 -g -static -o app app.c
    touch -d '1 minute' app.c
    irgrind bench -o ../stale >/dev/null
    assert_equal "$(find ../stale -name '*.source')" ""
}

@test "results without kept code still give lines, but no text" {
    measure_an_inlined_change
    rm ../*/profiles/*.source
    sed -i '/^#:\(code\|inline\|name\|source\) /d' ../*/profiles/app.callgrind
    gate 1 ../base ../candidate
    assert_equal "$(lines)" "$PWD/app.c:3>4 100 - -"
}

@test "lines are paired through the sources, where their costs would mislead" {
    program 'int main(void) {' 'spin(10); /* first */' 'spin(20); /* second */' \
        'spin(30); /* moves */' 'spin(40); /* goes */' 'spin(50); /* stays */' 'spin(60); /* last */' '}'
    measure base
    program 'int main(void) {' '/* added */' 'spin(20); /* first */' '    spin(20);  /* second */' \
        'spin(50); /* stays */' 'spin(60); /* last */' 'spin(30); /* moves */' '__asm__(".rept 99; cld; .endr");' '}'
    sed -i 's/$/\r/' app.c
    [[ $(uname -m) == x86_64 ]] || sed -i s/cld/yield/ app.c
    measure candidate
    irgrind diff --function=main --format=json ../{base,candidate}/profiles/app.callgrind >diff.json
    assert_equal "$(jq -c '[.functions[0].lines[] | [.base_line, .candidate_line, .delta]]' diff.json)" \
        "[[null,9,99],[6,null,-81],[3,4,20]]"
}

@test "code inlined from outside the project counts toward the project's line" {
    echo '#define spin(n) __asm__ volatile(".rept 2 * " #n " + 1; nop; .endr")
          static inline __attribute__((always_inline)) void library(void) { spin(100); }' >../library.h
    program '#include "../library.h"' 'int main(void) {' 'library();' '}'
    measure base
    program '#include "../library.h"' 'int main(void) {' 'library();' 'library(); /* again */' '}'
    measure candidate
    gate 1 ../base ../candidate
    assert_equal "$(lines)" "app.c:null>5 201 - library(); /* again */"
}

@test "a cached base still has its lines under --against" {
    program 'int main(void) {' 'spin(5000);' '}'
    commit
    program 'int main(void) {' '/* A comment. */' 'spin(6000);' '}'
    gate 1 --against main
    gate 1 --against main
    assert_contains "$output" "using the cached counts"
    assert_equal "$(lines)" "app.c:3>4 2000 - spin(6000);"
}

@test "diff reads the sources of plain runs only while they and their programs are unchanged" {
    local side
    for side in 10 20; do
        mkdir "$side"
        (cd "$side" && program 'int main(void) {' "spin($side);" '}' && gcc -g -static -o app app.c)
        irgrind run -q --collect-in=main --callgrind-out-file="$side.out" -- "$side/app"
    done
    assert_contains "$(irgrind diff --function=main 10.out 20.out)" "spin(20);"
    cp -p 10/app.c 20/app.c # older than the program, by its date
    run -0 irgrind diff --function=main 10.out 20.out
    assert_contains "$output" "app.c:3"
    assert_lacks "$output" "spin("
}

@test "growth in a library is shown at the line that calls it" {
    local head=('#include <stdlib.h>' 'void *volatile kept;' 'int main(void) {' '    for (int i = 0; i < 100; i++) {' '        spin(9);')
    program "${head[@]}" '    }' '}'
    measure base
    program "${head[@]}" '        kept = malloc(8);' '    }' '}'
    measure candidate
    gate 1 ../base ../candidate
    assert_contains "$(verdict '.benchmarks[0].growth[].lines[].text')" 'kept = malloc(8);'
}
