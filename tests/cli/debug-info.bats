#!/usr/bin/env bats
# Files, lines and inlined frames that come from DWARF after the run.

load ../common

setup() {
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    mkdir src
    cp "$PROGRAMS/inlined.c" src
}

# build NAME COMPILER OPTION...
build() {
    "$2" -O1 -static -Wl,--build-id "${@:3}" -o "$1" src/inlined.c
}

# bench PROGRAM...: runs each as a benchmark of that name.
bench() {
    local program
    {
        echo 'collect: work'
        echo benchmarks:
        for program; do echo "- {name: $program, command: ./$program}"; done
    } >irgrind.yml
    irgrind bench -j1 -o out
}

# split_off PROGRAM FILE: moves the debug information to FILE, and links to it.
split_off() {
    objcopy --only-keep-debug --compress-debug-sections "$1" "$2"
    objcopy --strip-debug --add-gnu-debuglink="$2" "$1"
}

has_lines() {
    run -0 irgrind annotate --show-percs=no "out/profiles/$1.callgrind"
    grep -qE "^ *1,000 +NOPS\(1000\);" <<<"$output" || fail "$1 has no lines: $output"
    grep -qE "^ *396 +NOPS\(99\);" <<<"$output" || fail "$1 has no lines: $output"
}

has_no_lines() {
    run -0 irgrind annotate "out/profiles/$1.callgrind"
    assert_contains "$output" "???:work"
    assert_lacks "$output" inlined.c
}

# blocks PROFILE: the object, address, file name and line of each block that has a line.
blocks() {
    awk '$1 == "#:object" { sub(".*/", "", $4); object[$2] = $4 }
         $1 == "#:file" { sub(".*/", "", $3); file[$2] = $3 }
         $1 == "#:function" { owner[$2] = object[$3] }
         $1 == "#:block" && $8 { print owner[$2] "+" $3, file[$7] ":" $8 }' "$1" | LC_ALL=C sort
}

@test "stored profiles have lines, from each kind of debug information, once the programs are gone" {
    build plain gcc -g
    build old gcc -gdwarf-4
    build beside gcc -g && split_off beside beside.debug
    build hidden gcc -g && mkdir .debug && split_off hidden .debug/hidden
    build summed gcc -g -Wl,--build-id=none && split_off summed summed.debug
    local program builds=(plain old beside hidden summed)
    if command -v clang; then
        build clang clang -g
        builds+=(clang)
    fi
    bench "${builds[@]}"
    rm -r "${builds[@]}" ./*.debug .debug
    for program in "${builds[@]}"; do
        has_lines "$program"
    done
    run -1 grep -r 'deferred\|@0x\|instr line' out/profiles
    jq -e '.functions | index("work\tsrc/inlined.c\tplain")' out/results.json
}

@test "debug information that is absent, damaged or another build's gives no lines" {
    build bare gcc
    build other gcc -g -O0 && split_off other other.debug
    build stale gcc -g && split_off stale stale.debug && cp other.debug stale.debug
    build summed gcc -g -Wl,--build-id=none && split_off summed summed.debug
    echo >>summed.debug
    build cut gcc -g && split_off cut cut.debug && truncate -s 2000 cut.debug
    bench bare stale summed cut
    local program
    for program in bare stale summed cut; do
        has_no_lines $program
    done
}

@test "a program that a setup builds again at the same path is read again" {
    echo 'gcc -O1 -g -static -Wl,--build-id=none -o new src/inlined.c && cp new program' >rebuild
    cat >irgrind.yml <<'END'
collect: work
benchmarks:
- {name: first, command: ./program, setup: sh rebuild}
- {name: second, command: ./program, setup: "sed -i 1G src/inlined.c && sh rebuild"}
END
    irgrind bench -j1 -o out
    grep -qx '13 1000' out/profiles/first.callgrind
    grep -qx '14 1000' out/profiles/second.callgrind
    has_lines second
}

@test "lines are those that Valgrind finds, in the C library too" {
    gcc -O2 -g -o program src/inlined.c
    echo 'benchmarks: [{name: a, command: ./program}]' >irgrind.yml
    irgrind bench -o out
    irgrind run -q --dump-blocks=yes --callgrind-out-file=direct -- ./program
    LC_ALL=C join <(blocks direct) <(blocks out/profiles/a.callgrind) >both
    assert_equal "$(awk '$2 != $3' both)" ""
    grep -q '^program+' both
    grep -q '^libc' <(blocks direct) || skip "the C library has no debug information"
    grep -q '^libc' both
}

@test "static functions of one name and no lines become one, which is counted once" {
    local body='static void twin(void) { __asm__ volatile(".rept 500; nop; .endr"); next(); }'
    echo "extern void (*next)(void); $body void work(void) { twin(); }" >first.c
    echo "static void next(void) {} $body void (*second)(void) = twin;" >second.c
    echo 'void work(void); int main(void) { work(); }' >main.c
    gcc -c -Dnext=second first.c
    gcc -static -o twins first.o second.c main.c
    bench twins
    run -0 irgrind annotate --tree=calling --show-percs=no --auto=no out/profiles/twins.callgrind
    grep -qE '^ *0 +> +\?+:twin \(1x\)' <<<"$output"
    run -0 irgrind report --view=folded out/profiles/twins.callgrind
    assert_contains "$output" ";work;twin;next "
}
