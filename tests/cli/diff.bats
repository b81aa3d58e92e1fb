#!/usr/bin/env bats

load ../common

# profile FILE LINE...
profile() {
    printf '%s\n' 'events: Ir' "${@:2}" >"$1"
}

# rows OPTION...: each row of the diff of a and b as NAME:DELTA.
rows() {
    irgrind diff --format=json "$@" a b | jq -r '[.functions[] | "\(.name):\(.delta)"] | join(" ")'
}

# main calls parse, which calls lex. The candidate was built elsewhere, and lex has moved down.
write_pair() {
    profile a ob=/x/app fl=/x/a.c fn=main '1 10' cfn=parse 'calls=1 5' '2 1300' cfn=gone \
        'calls=1 9' '3 7' fn=parse '5 300' cfn=lex 'calls=20 7' '6 1000' fn=lex '7 100' '8 850' \
        '9 50' fn=gone '12 7'
    profile b ob=/y/z/app fl=/y/z/a.c fn=main '1 10' cfn=parse 'calls=1 5' '2 1530' \
        fn=parse '5 290' cfn=lex.isra.0 'calls=24 7' '6 1200' cfn=fresh 'calls=2 1' '6 40' \
        fn=lex.isra.0 '17 100' '18 1050' '19 50' fn=fresh '30 40'
}

@test "the totals come first, then what changed, by size" {
    write_pair
    run -0 irgrind diff a b
    assert_equal "$output" "\
 Base  Candidate  Delta   Change  Total
1,317      1,540   +223  +16.93%  Ir

 Base  Candidate  Delta   Change    Calls  Function
1,000      1,200   +200  +20.00%  20 → 24  lex (a.c)
              40    +40      new        2  fresh (a.c)
  300        290    -10   -3.33%        1  parse (a.c)
    7                -7  removed        1  gone (a.c)"
    run -0 irgrind diff -n 1 --format=markdown a b
    assert_contains "$output" $'| 1,000 | 1,200 | +200 | +20.00% | 20 → 24 | `lex (a.c)` |\n| 307 | 330 | +23 |'
    run -0 irgrind diff a - < <(gzip <a)
    assert_contains "$output" "No function changed."
}

@test "JSON has the totals and every field of a row" {
    write_pair
    irgrind diff --format=json -o out.json a b
    assert_equal "$(jq -c '[.format, .event, .inclusive, .total.delta, .functions[1]]' out.json)" \
        '[1,"Ir",false,223,{"name":"fresh","file":"/y/z/a.c","object":"/y/z/app","base_calls":0,"candidate_calls":2,"status":"new","base":0,"candidate":40,"delta":40,"percent":null}]'
}

@test "--inclusive counts callees, and a function's pieces once" {
    write_pair
    assert_equal "$(rows --inclusive)" "parse:230 main:223 lex:200 fresh:40 gone:-7"
    profile a fn=main '1 1' cfn=f 'calls=1 1' '1 100' fn=f '1 100'
    profile b fn=main '1 1' cfn=f 'calls=1 1' '1 105' fn=f '1 60' cfn=f.cold 'calls=1 1' '1 45' \
        fn=f.cold '1 45'
    assert_equal "$(rows --inclusive)" "f:5 main:5"
}

@test "--function shows lines, although they moved, and callees" {
    write_pair
    run -0 irgrind diff --function='l?x' a b
    assert_contains "$output" $'Line\n 850      1,050   +200  +23.53%  /y/z/a.c:18 (was 8)'
    assert_lacks "$output" "a.c:17"
    run -0 irgrind diff --function=parse --format=json a b
    assert_equal "$(jq -c '.functions[] | [.lines[].delta], [.callees[] | .name, .delta]' <<<"$output")" \
        $'[-10]\n["lex",200,"fresh",40]'
    run -2 irgrind diff --function=pars a b
    assert_contains "$output" "no function of either profile matches 'pars'"
}

@test "--function follows lines that several edits moved" {
    profile a fl=a.c fn=f '1 10' '2 20' '3 30' '4 40' '5 50'
    profile b fl=a.c fn=f '1 10' '3 25' '5 30' '7 45' '9 50'
    run -0 irgrind diff --function=f --format=json a b
    assert_equal "$(jq -c '[.functions[0].lines[] | [.base_line, .candidate_line, .delta]]' <<<"$output")" \
        '[[2,3,5],[4,7,5]]'
}

@test "static functions of one name stay apart, and are told apart" {
    profile a fl=/x/net/util.c fn=init '1 10' fl=/x/disk/util.c fn=init '1 20'
    profile b fl=/y/disk/util.c fn=init '1 10' fl=/y/net/util.c fn=init '1 20'
    run -0 irgrind diff a b
    assert_contains "$output" "+10  +100.00%  init (/y/net/util.c)"
    assert_contains "$output" "-10   -50.00%  init (/y/disk/util.c)"
}

@test "unnamed code that only moved is no change" {
    profile a fn=0x1000 '0 5' fn=0x1010 '0 5' fn=0x1020 '0 9' fn=old '0 3'
    profile b fn=0x1004 '0 5' fn=0x1024 '0 11' fn=new '0 3'
    assert_equal "$(rows)" "0x1024:11 0x1020:-9 0x1010:-5 new:3 old:-3"
}

@test "--rename pairs what the rules cannot" {
    profile a fn=lc_0_40_open '1 10'
    profile b fn=lc_0_41_open '1 12'
    assert_equal "$(rows)" "lc_0_41_open:12 lc_0_40_open:-10"
    assert_equal "$(rows --rename='^lc_[0-9_]+=lc_')" "lc_open:2"
}

@test "the totals are of every event that both profiles count" {
    printf '%s\n' 'events: Dr Ir Time' fn=f '1 4 10 1' >a
    printf '%s\n' 'events: Ir Dw Dr' fn=f '1 13 1 8' >b
    assert_equal "$(irgrind diff a b | sed -n 2,4p | tr -s ' ')" " 10 13 +3 +30.00% Ir (by function below)
 4 8 +4 +100.00% Dr"
    assert_equal "$(irgrind diff --format=json --event=Dr a b | jq -c '[.totals[] | .event, .delta]')" \
        '["Dr",4,"Ir",3]'
}

@test "a shortened name keeps its file" {
    printf '%s\n' 'events: Ir' fl=a.cpp "fn=fill<$(printf 'T%.0s' {1..100})>(int)" '1 1' >a
    sed 's/^1 1$/1 2/' a >b
    assert_contains "$(COLUMNS=80 irgrind diff a b)" "fill<…>(…) (a.cpp)"
}

@test "the page is the one that report writes" {
    printf '%s\n' 'events: Ir Dr' fn=f '1 10 4' >a
    printf '%s\n' 'events: Ir Dr' fn=g '1 13 8' >b
    irgrind diff --rename=g=f -o page.html a b
    irgrind report --view=html --rename=g=f --base=a b | cmp - page.html
    run -2 irgrind diff --format=html --inclusive a b
    assert_contains "$output" "--inclusive does not apply to a page"
}

@test "events are matched by name" {
    printf '%s\n' 'events: Dr Ir' fn=f '1 1 10' >a
    printf '%s\n' 'events: Ir Dr' fn=f '1 13 8' >b
    assert_equal "$(rows) $(rows --event=Dr)" "f:3 f:7"
    printf '%s\n' 'events: Time' fn=f '1 1' >b
    run -2 irgrind diff a b
    assert_contains "$output" "share no event: the base counts Dr, the candidate Time"
}

@test "mistakes are named, and cost no file" {
    profile a fn=f '1 1'
    profile b fn=f '1 2'
    echo kept >out
    run -2 irgrind diff -o out a absent
    assert_contains "$output" "absent"
    assert_equal "$(cat out)" kept
    run -2 irgrind diff -o ./b a b
    assert_contains "$output" "would replace b"
    run -2 irgrind diff --inclusive a b
    assert_contains "$output" "the base records no calls"
    run -2 irgrind diff --rename='(=x' a b
    run -2 irgrind diff --limit=-1 a b
    run -2 irgrind diff --format=xml a b
    run -2 irgrind diff - -
    run -2 irgrind diff a
}

@test "names stay text" {
    profile a fn=f '1 1'
    profile b $'fn=a|b`<i>\e[2J\xff' '1 2'
    run -0 irgrind diff a b
    assert_contains "$output" 'a|b`<i>\x1b[2J\xff'
    run -0 irgrind diff --format=markdown a b
    assert_contains "$output" '<code>a&#124;b&#96;&lt;i&gt;'
    assert_equal "$(rows)" $'a|b`<i>\e[2J\\xff:2 f:-1'
}

@test "two builds in two folders, by two profilers, differ by the edit alone" {
    mkdir -p old/src new/elsewhere/src
    # program FOLDER ROUNDS
    program() {
        printf '#include "spin.h"\nSPINNER(spin);\nint main(void) { spin(%d); return 0; }\n' "$2" >"$1/main.c"
        cp "$PROGRAMS/spin.h" "$1"
        (cd "$1" && gcc -g -static -o app main.c)
    }
    program old/src 1000
    program new/elsewhere/src 1021
    irgrind run -q --toggle-collect=main --callgrind-out-file=a -- old/src/app
    valgrind -q --tool=callgrind --toggle-collect=main --callgrind-out-file=b new/elsewhere/src/app
    assert_equal "$(rows)" "spin:42"
}

@test "the rustls pair is one row, -1" {
    needs_foreign_profiles
    cp "$FOREIGN_PROFILES/rustls-base.out" a
    cp "$FOREIGN_PROFILES/rustls-candidate.out" b
    assert_equal "$(rows)" "filler_31:-1"
}

@test "the rows of any two producers' profiles add up" {
    needs_foreign_profiles
    local file
    for file in "$FOREIGN_PROFILES"/{callgrind-3.1*,callgrind-3.3*,cachegrind-*}.out; do
        irgrind diff --format=json "$FOREIGN_PROFILES/rustls-base.out" "$file" |
            jq -e '.total.delta == ([.functions[].delta] | add)'
    done
}
