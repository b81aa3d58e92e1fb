#!/usr/bin/env bats
# `irgrind annotate`: its command line, and the right value where callgrind_annotate prints a wrong one.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

# profile LINE...: writes the file p.
profile() {
    printf '%s\n' "$@" >p
}

# rows OPTION...: the page for p from its total on, without rules, blank lines, padding or percentages.
rows() {
    irgrind annotate --show-percs=no --threshold=100 "$@" p >page || return
    sed -n '/PROGRAM TOTALS/,$p' page | sed -E '/^(-{80})?$/d; /file:function$/d; s/ +/ /g; s/^ | $//g'
}

# assert_rows OPTIONS LINE...
assert_rows() {
    local options
    read -ra options <<<"$1"
    assert_equal "$(rows "${options[@]}")" "$(printf '%s\n' "${@:2}")"
}

# refuses PART ARGUMENT...
refuses() {
    run -2 --separate-stderr irgrind annotate "${@:2}"
    assert_equal "$output" ""
    assert_contains "$stderr" "$1"
}

@test "a whole page, trailing spaces included" {
    profile 'creator: x' 'pid: 7' 'cmd: ./a' 'part: 1' 'desc: Note: y' 'events: Ir' 'summary: 4000' \
        'ob=a' 'fl=a.c' 'fn=main' '2 1000' 'cfn=f' 'calls=1200 1' '2 3000' 'fn=f' '0 3000'
    printf 'one\ntwo\n' >a.c
    touch -r p a.c
    run -0 irgrind annotate p
    assert_equal "$(sed -E 's/^-{80}$/RULE/; s/$/|/' <<<"$output")" "RULE|
Profile data file 'p' (creator: x)|
RULE|
Note: y|
Profiled target:  ./a (PID 7, part 1)|
Events recorded:  Ir|
Events shown:     Ir|
Event sort order: Ir|
Thresholds:       99|
Include dirs:     |
User annotated:   |
Auto-annotation:  on|
|
RULE|
Ir             |
RULE|
4,000 (100.0%)  PROGRAM TOTALS|
|
RULE|
Ir              file:function|
RULE|
3,000 (75.00%)  a.c:f [a]|
1,000 (25.00%)  a.c:main [a]|
|
RULE|
-- Auto-annotated source: a.c|
RULE|
Ir             |
|
    .           one|
1,000 (25.00%)  two|
3,000 (75.00%)  => a.c:f (1,200x)|
|
3,000 (75.00%)  <counts for unidentified lines in a.c>|
|
RULE|
Ir             |
RULE|
1,000 (25.00%)  events annotated|"
}

@test "options go anywhere, and the command has a second name" {
    profile 'events: A B' 'fl=a.c' 'fn=f' '1 1 2'
    mkdir src && echo text >src/a.c
    run -0 irgrind_annotate p a.c --show=B -I=src
    assert_contains "$output" "-- User-annotated source: src/ + a.c"
    assert_contains "$output" "2 (100.0%)  text"
    assert_contains "$(irgrind annotate -Isrc p)" "src/ + a.c"
}

@test "--help and --version go to standard output" {
    run -0 --separate-stderr irgrind_annotate --help
    assert_contains "$output" "--inclusive=yes"
    run -0 --separate-stderr irgrind_annotate --version
    assert_contains "$output" "irgrind_annotate-"
}

@test "with no operand it reads the folder's first profile" {
    refuses "no profile was named"
    echo 'events: Ir' | tee callgrind.out.9 callgrind.out.10 >cachegrind.out.1
    run -0 irgrind annotate
    assert_equal "${lines[0]}" "Reading data from 'callgrind.out.10'..."
}

@test "a bad option is named" {
    profile 'events: Ir cycles:u' 'fn=f' '1 1 1'
    refuses "no event 'Dr'; it has Ir, cycles:u" --show=Dr p
    refuses "no event 'Dr'" --sort=Dr:5 p
    refuses "not '101'" --threshold=101 p
    refuses "not '1.2.3'" --sort=Ir:1.2.3 p
    refuses "not '1.5'" --context=1.5 p
    refuses "not 'up'" --tree=up p
    refuses "not 'maybe'" --auto=maybe p
    refuses "--frobnicate" --frobnicate p
    refuses "gone.c" p gone.c
    refuses "--dump-blocks=yes" --blocks p
    assert_contains "$(irgrind annotate --sort=cycles:u,Ir:5 p)" "Thresholds:       0 5"
}

@test "calls=0 is a call, not self cost" {
    profile 'events: Ir' 'fl=a' 'fn=f' '1 1' 'cfn=g' 'calls=0 1' '1 9' 'fn=g' '1 9'
    assert_rows '--auto=no --tree=caller' '10 PROGRAM TOTALS (calculated)' \
        '9 < a:f (0x) []' '9 * a:g' '1 * a:f'
}

@test "the current folder is taken off callees too" {
    profile 'events: Ir' "fl=$(pwd -P)/a" 'fn=f' '1 1' "cfi=$(pwd -P)/b" 'cfn=g' 'calls=1 1' '1 9' \
        "fl=$(pwd -P)/b" 'fn=g' '1 9'
    assert_rows '--auto=no --inclusive=yes' '10 PROGRAM TOTALS (calculated)' '10 a:f' '9 b:g'
}

@test "parts add up, under what their headers share" {
    profile 'pid: 5' 'cmd: x' 'part: 1' 'desc: both' 'desc: first' 'events: A B' 'summary: 12 1' \
        'fl=(1) a' 'fn=(1) f' '1 10 1' 'totals: 10 1' \
        'part: 2' 'desc: both' 'events: B A' 'summary: 2 20' 'fl=(1)' 'fn=(1)' '1 2 20' 'totals: 2 20'
    assert_rows --auto=no '32 3 PROGRAM TOTALS' '30 3 a:f'
    assert_contains "$(<page)" $'-\nboth\nProfiled target:  x (PID 5, 2 parts)\n'
}

@test "the summary counts only when it is believable" {
    local case
    for case in 30:30 27:27 20:27 0:27 9223372036854775808:27 18446744073709551395:27; do
        profile 'events: Ir' "summary: ${case%:*}" 'fl=a' 'fn=f' '1 27' 'totals: 27'
        assert_rows --auto=no "${case#*:} PROGRAM TOTALS" '27 a:f'
    done
}

@test "in callgrind's files a call site does not move the line" {
    local body=('events: Ir' 'fl=a.c' 'fn=f' '8 2' 'cfn=g' 'calls=1 1' '+4 7' '+5 3')
    seq 20 >a.c
    profile 'creator: callgrind-3.19.0' "${body[@]}"
    assert_contains "$(rows)" $'. 12\n7 => a.c:g (1x)\n3 13\n'
    profile 'creator: another' "${body[@]}"
    assert_contains "$(rows)" $'\n3 17\n'
}

@test "inclusive costs leave out direct recursion, and never pass the total" {
    profile 'events: Ir' 'fl=a' 'fn=main' '1 10' 'cfn=f' 'calls=1 1' '1 90' \
        'fn=f' '1 90' 'cfn=f' 'calls=5 1' '1 90'
    assert_rows '--auto=no --inclusive=yes' '100 PROGRAM TOTALS (calculated)' '100 a:main' '90 a:f'
    profile 'events: Ir' 'fl=a' 'fn=f' '1 50' 'cfn=g' 'calls=3 1' '1 170' \
        'fn=g' '1 50' 'cfn=f' 'calls=2 1' '1 80'
    assert_rows '--auto=no --inclusive=yes' '100 PROGRAM TOTALS (calculated)' '100 a:g' '80 a:f'
}

@test "one name in two objects is one row" {
    profile 'events: Ir' 'ob=x' 'fl=a' 'fn=f' '1 1' 'ob=y' 'fn=f' '1 2'
    assert_rows --auto=no '3 PROGRAM TOTALS (calculated)' '3 a:f [y]'
}

@test "a file's name may hold a colon, and its last line may be a bare 0" {
    profile 'events: Ir' 'fl=C:a.c' 'fn=f' '2 5'
    printf 'x\n0' >C:a.c
    assert_contains "$(rows)" $'\n5 0\n'
}

@test "a line shows the calls of every function on it, costliest pair first" {
    profile 'events: Ir' 'fl=a.c' 'fn=f' '1 1' 'cfn=x' 'calls=1 1' '1 2' 'cfn=x' 'calls=1 1' '2 9' \
        'fn=g' '1 1' 'cfn=z' 'calls=1 1' '1 5' 'cfn=y' 'calls=1 1' '1 5'
    echo one >a.c
    assert_contains "$(rows)" $'2 one\n2 => a.c:x (1x)\n5 => a.c:y (1x)\n5 => a.c:z (1x)\n'
}

@test "hex numbers count, and large sums are exact" {
    profile 'events: Ir' 'fl=a.c' 'fn=f' '0x2 0x10' '2 9000000000000000001'
    seq 2 >a.c
    assert_contains "$(rows)" $'\n9,000,000,000,000,000,017 2\n'
}

@test "header lines come in any order, and fi= may come first" {
    profile 'summary: 9' 'events: Ir' 'positions: instr bb line' 'fi=a' 'fn=f' '0x10 0x10 1 2' \
        'cfn=g' 'calls= 1 0 0 0' '* * * 5'
    assert_rows '--auto=no --tree=calling' '9 PROGRAM TOTALS' '2 * a:f' '5 > a:g (1x)'
}

@test "the last function stays where it is" {
    profile 'events: Ir' 'fn=f' '1 2'
    assert_rows '' '2 PROGRAM TOTALS (calculated)' '2 :f'
    profile 'events: Ir' 'fl=a' 'fn=f' '1 2' 'fl=b'
    assert_rows --auto=no '2 PROGRAM TOTALS (calculated)' '2 a:f'
}

@test "nested ids are expanded, and jump lines define ids" {
    profile 'events: Ir' 'fl=a' 'fn=(0) main' 'jfn=(6) f' 'jump=1 5' '1' "fn=(8) (6)'2'(0)" '1 2'
    assert_rows --auto=no '2 PROGRAM TOTALS (calculated)' "2 a:f'2'main" '. a:main'
}

@test "names are demangled unless that is declined" {
    profile 'events: Ir' 'fl=a' 'fn=_ZN2ns1fEi' '1 2'
    assert_contains "$(rows)" '2 a:ns::f(int)'
    assert_contains "$(rows --demangle=no)" '2 a:_ZN2ns1fEi'
}

@test "--blocks lists blocks down to the threshold" {
    cp "$ROOT/tests/fuzz/corpus/profile/stacks" p
    run -0 rows --blocks --auto=no
    assert_contains "$output" "50 0x1100 /src/a.c:9:ns::work(int) (50x, 1 instruction, 1 byte) [/bin/app]
10 0x1000 /src/a.c:3:main (5x, 2 instructions, 9 bytes) [/bin/app]"
    run -0 rows --blocks --auto=no --threshold=80
    assert_contains "$output" 0x1100
    assert_lacks "$output" 0x1000
}

@test "sources come in order of name, with a notice when they do not fit" {
    profile 'events: Ir' 'fl=b.c' 'fn=f' '9 2' 'fl=a.c' 'fn=g' '1 1'
    echo x | tee a.c b.c >c.c
    touch -d 2001-01-01 p b.c
    assert_equal "$(irgrind annotate p c.c | grep -E '^(--|!!) .*\.c' | cut -c 1-36)" "-- Auto-annotated source: a.c
!! a.c changed after the profile was
-- Auto-annotated source: b.c
!! b.c is shorter than the profile s
-- User-annotated source: c.c
!! The profile has no costs for a fi"
}

@test "only regular files are read as source" {
    mkfifo pipe
    mkdir folder
    profile 'events: Ir' 'fl=pipe' 'fn=f' '1 1' 'fl=folder' 'fn=f' '1 1' 'fl=/dev/zero' 'fn=f' '1 1'
    run -0 timeout 20 irgrind annotate p
    assert_contains "$output" $'-\n  /dev/zero\n  folder\n  pipe'
    refuses "not a regular file" p pipe
}

@test "a full disk is an error" {
    profile 'events: Ir'
    run -2 bash -c 'irgrind annotate p >/dev/full'
    assert_contains "$output" "No space left"
}
