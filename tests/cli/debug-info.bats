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

@test "with lines deferred, the C library's functions have the names and bounds that Valgrind gives them" {
    local defer
    for defer in no yes; do
        irgrind run -q --deterministic=yes --defer-lines=$defer --callgrind-out-file=out -- ls -l /usr >/dev/null
        awk '$1 == "#:function" { name[$2] = $5 $6 } $1 == "#:block" { print $3, name[$2] }' out | sort >$defer
    done
    grep -q _int_malloc no || skip "the C library has no debug information"
    grep -q '(belowmain)' no
    diff no yes
}

@test "a separate debug file gives the plugin the lines that Valgrind finds in the whole program" {
    local version
    for version in 4 5; do
        gcc -O2 -gdwarf-$version -ffunction-sections -Wl,--gc-sections -o program src/inlined.c
        irgrind run -q --dump-instr=yes --deterministic=yes --callgrind-out-file=whole -- ./program
        split_off program program.debug
        irgrind run -q --dump-instr=yes --deterministic=yes --callgrind-out-file=split -- ./program
        grep -q '^program+.* inlined.c:' <(blocks split)
        diff <(grep -v ^pid: whole) <(grep -v ^pid: split)
    done
}

@test "damage to a separate debug file's line programs changes no count" {
    local seed start size
    build program gcc -g -Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
    objcopy --only-keep-debug program intact
    read -r start size < <(objdump -h intact | awk '$2 == ".debug_line" { print $6, $3 }')
    objcopy --strip-debug program stripped
    for seed in {0..30}; do
        perl -e 'my ($seed, $start, $size) = @ARGV; srand $seed; undef $/; $_ = <STDIN>;
                 my $header = 12 + unpack "V", substr $_, hex($start) + 8;
                 my ($from, $length) = (hex($start) + $header, hex($size) - $header);
                 for my $i (1 .. $seed) { substr($_, $from + rand $length, 1) = chr rand 256 }
                 print' "$seed" "$start" "$size" <intact >program.debug
        objcopy --add-gnu-debuglink=program.debug stripped program
        irgrind run -q --deterministic=yes --callgrind-out-file=out -- ./program >/dev/null
        grep ^totals: out >>totals
    done
    assert_equal "$(sort -u totals | wc -l) $(wc -l <totals)" '1 31'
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

# profiled PROGRAM [COMMAND...]: runs it under `irgrind run`, or that command, as `bench` would store it.
profiled() {
    local program=$1
    shift
    mkdir -p out/profiles
    (($#)) || set -- irgrind run
    run -0 "$@" -q --toggle-collect=work --callgrind-out-file="out/profiles/$program.callgrind" "./$program"
}

@test "run and the shim find the lines that Valgrind cannot read" {
    echo 'int other(int n) { return n + 1; }' >other.c # it gives up only at a second unit
    build split gcc -g -gsplit-dwarf other.c
    build beside gcc -g -gsplit-dwarf other.c && split_off beside beside.debug
    build wide gcc -g -gdwarf64 other.c
    build types gcc -g -fdebug-types-section -include sys/resource.h -fno-eliminate-unused-debug-types other.c
    local program builds=(split beside wide types)
    if command -v clang; then
        build clang clang -g other.c
        builds+=(clang)
    fi
    for program in "${builds[@]}"; do
        profiled "$program"
        assert_equal "$output" ""
        has_lines "$program"
        profiled "$program" irgrind shim -- valgrind --tool=callgrind
        assert_equal "$output" ""
        has_lines "$program"
    done
}

@test "a closed library keeps such lines, and a deleted program is named" {
    gcc -g -gsplit-dwarf -shared -fPIC -DNAME=one -o one.so "$PROGRAMS/library.c"
    gcc -g -o loader "$PROGRAMS/loader.c"
    irgrind run -q --callgrind-out-file=closed -- ./loader ./one.so ./one.so
    assert_contains "$(irgrind annotate --threshold=100 --auto=no closed)" library.c:enter

    echo 'int unlink(const char *); int main(int n, char **v) { return unlink(v[0]); }' >gone.c
    gcc -g -gsplit-dwarf -static -o gone gone.c
    run -0 irgrind run -q --callgrind-out-file=gone.out -- ./gone
    assert_contains "$output" "gone lacks source lines: keep the file in place"
}

@test "the program does not notice the process that finds its lines" {
    cat >alone.c <<'END'
#include <errno.h>
#include <irgrind.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void)
{
    signal(SIGCHLD, _exit);
    close(0);
    IRGRIND_DUMP("first");
    return wait(0) != -1 || errno != ECHILD || dup(1) != 0;
}
END
    gcc -g -gsplit-dwarf -static -I"$ROOT/include" -o alone alone.c
    irgrind run -q --callgrind-out-file=alone.out -- ./alone
    grep -q 'alone\.c$' alone.out.1
}

@test "without its helper the plugin still counts, and names the remedy" {
    build split gcc -g -gsplit-dwarf
    mkdir -p moved/tool/plugin
    cp "$BUILD/irgrind" moved
    cp -R "$BUILD/tool/plugin/lib" moved/tool/plugin
    rm moved/tool/plugin/lib/irgrind-lines
    profiled split moved/irgrind run
    assert_contains "$output" "build it with -gdwarf-4"
    has_no_lines split
}

@test "debug sections in zstd leave the functions their names" {
    build packed gcc -g
    objcopy --compress-debug-sections=zstd packed || skip "objcopy has no zstd"
    bench packed
    grep -q '^c\?fn=.* work$' out/profiles/packed.callgrind
    profiled packed
    # libdw reads them from 0.189 on.
    [[ $output == *"objcopy --decompress-debug-sections"* ]] || has_lines packed
    grep -q '^c\?fn=.* work$' out/profiles/packed.callgrind
}
