#!/usr/bin/env bats
# `irgrind report` on hand-made profiles; report/common.bash has their stacks.
# shellcheck disable=SC2154 # bats sets $stderr

load ../common
load report/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    example >app.out
}

# refused MESSAGE ARGUMENT...
refused() {
    run -2 --separate-stderr irgrind report "${@:2}"
    assert_equal "$output" ""
    assert_contains "$stderr" "$1"
}

@test "flat has a row per thread, object and symbol" {
    assert_report app.out <<'END'
# ./app
# Total: 1,000 Ir

Overhead   Ir  Command  Shared Object  Symbol
  60.00%  600  app      libm.so        leaf
  20.00%  200  app      app            shared
   6.00%   60  worker   libm.so        leaf
   5.00%   50  app      app            dear
   4.00%   40  worker   app            serve
   3.00%   30  app      app            cheap
   2.00%   20  app      app            main
END
}

@test "flat adds up by any of its keys" {
    rows() { irgrind report --format=tsv "$@" app.out | cut -f 2- | tr '\t\n' ' ,'; }
    assert_equal "$(rows --sort=dso)" "self dso,660 /lib/libm.so,340 /bin/app,"
    assert_equal "$(rows --sort=comm)" "self comm,900 app,100 worker,"
    assert_equal "$(rows --sort=file)" "self file,1000 app.c,"
    assert_equal "$(rows --sort=line,symbol --percent-limit=10)" \
        "self line symbol,660 app.c:40 leaf,200 app.c:30 shared,140  (4 more),"
}

@test "percentages are taken after merging" {
    echo 'app|main|other 3000' | make_profile >other.out
    run -0 irgrind report --sort=symbol app.out other.out
    assert_contains "$output" "75.00%  3,000  other"
    assert_contains "$output" "16.50%    660  leaf"
    adds_up 4000 app.out other.out
}

@test "tree draws the chains down from each function" {
    assert_report --view=tree --percent-limit=20 app.out <<'END'
# ./app
# Total: 1,000 Ir

Children    Self  Command  Shared Object  Symbol
  90.00%   2.00%  app      app            main
    ├─ 65.00%  dear
    │  60.00%  shared
    │  59.00%  leaf
    └─ 23.00%  cheap
       20.00%  shared

  80.00%  20.00%  app      app            shared
    └─ 60.00%  leaf

  65.00%   5.00%  app      app            dear
    └─ 60.00%  shared
       59.00%  leaf

  60.00%  60.00%  app      libm.so        leaf
  23.00%   3.00%  app      app            cheap
    └─ 20.00%  shared

          10.00%                          (2 more)
END
}

@test "tree in callee order divides a cost among the callers" {
    callers_of_shared() {
        irgrind report --view=tree --order=callee --format=json "$@" app.out | python3 -c '
import json, sys
row, = (row for row in json.load(sys.stdin)["rows"] if row["symbol"] == "shared")
print(*("{depth}:{symbol}:{cost}".format(**link) for link in row["chains"]))'
    }
    assert_equal "$(callers_of_shared)" "1:dear:600 2:main:600 1:cheap:200 2:main:200"
    assert_equal "$(callers_of_shared --sort=self)" "1:cheap:190 2:main:190 1:dear:10 2:main:10"
}

@test "scopes falls back on functions, and has no nan for zero calls" {
    printf '%s\n' 'app|main 100 0' 'app|main|work 300 4' | make_profile >open.out
    tr ' ' '\t' <<'END' | assert_report --view=scopes open.out
collapsed_stack num_calls ir_per_call total_ir percent_total_ir total_ir_exclusive percent_total_ir_exclusive
main 0  400 100.0000 100 25.0000
main;work 4 75 300 75.0000 300 75.0000
END
    run -0 irgrind report --view=scopes --format=markdown open.out
    assert_contains "$output" "| \`main;work\` | 4 | 75 | 300 | 75.00% | 300 | 75.00% |"
}

@test "scopes prefers named scopes, and accounts for what ran in none" {
    sed -i '/^#:thread 2/i #:scope 0 2 100 load\n#:scope 1 5 650 parse' app.out
    run -0 irgrind report --view=scopes app.out
    assert_equal "$(cut -f 1-4,6 <<<"$output" | tail -n +2 | tr '\t\n' ' ,')" \
        "load 2 375 750 100,load;parse 5 130 650 650,(outside scopes) 0  250 250,"
    adds_up 1000 app.out
    adds_up 1000 --per-thread app.out
}

@test "folded keeps the callers of a shared function apart" {
    assert_report --view=folded app.out <<'END'
main 20
main;dear 50
main;dear;shared 10
main;dear;shared;leaf 590
main;cheap 30
main;cheap;shared 190
main;cheap;shared;leaf 10
serve 40
serve;leaf 60
END
}

@test "every view adds up to the total, however the profile was recorded or filtered" {
    example graph >graph.out
    example flat >flat.out
    adds_up 1000 app.out
    adds_up 1000 graph.out
    adds_up 1000 flat.out
    adds_up 3000 app.out graph.out flat.out
    adds_up 1000 --hide='*a*' --per-thread app.out
    adds_up 800 --focus=shared app.out
}

@test "every view of other producers' profiles adds up" {
    needs_foreign_profiles
    local name total
    for name in callgrind-3.10-rust callgrind-3.5-empty cachegrind-ir-only go-pprof-cpu \
        python-yappi xdebug-2.6; do
        total=$(irgrind report --format=json "$FOREIGN_PROFILES/$name.out" |
            sed -n '1s/.*"total":\([0-9]*\).*/\1/p')
        adds_up "$total" "$FOREIGN_PROFILES/$name.out"
    done
}

@test "a graph with a cycle and 2^60 paths gives a bounded estimate that adds up" {
    awk 'BEGIN {
        print "events: Ir"
        for (i = 0; i < 120; i++) {
            printf "fn=f%d\n1 1000000\n", i
            for (k = 2; k < 4; k++) printf "cfn=f%d\ncalls=1 1\n1 5000000\n", (i - i % 2 + k) % 120
        }
    }' >ladder.out
    irgrind report --view=folded --percent-limit=0.01 ladder.out >folded
    assert_equal "$(awk '{ sum += $NF } END { print sum }' folded)" 120000000
}

@test "edges alone give an estimate, and every view says so" {
    example graph >graph.out
    run -0 --separate-stderr irgrind report --view=folded graph.out
    assert_contains "$output" "main;dear;shared;leaf 450" # 600 * 600 / 800
    assert_contains "$stderr" "Stacks are an estimate"
    local view
    for view in tree scopes flame html; do
        assert_contains "$(irgrind report --view=$view graph.out 2>&1)" "Stacks are an estimate"
        assert_lacks "$(irgrind report --view=$view app.out 2>&1)" "Stacks are an estimate"
    done
    assert_contains "$(irgrind report --view=tree --format=json graph.out)" '"estimate":true'
    assert_lacks "$(irgrind report graph.out)" estimate
    refused "only if every profile was recorded with --record=stacks" --per-thread graph.out
}

@test "a flat profile gets what it can, and a reason for the rest" {
    example flat >flat.out
    run -0 --separate-stderr irgrind report --view=folded flat.out
    assert_equal "${lines[0]}" "leaf 660"
    assert_contains "$stderr" "No calls were recorded"
    refused "flat.out records no calls, so it has no tree" --view=tree flat.out
    refused "only one of the two profiles records calls" --view=flame --base=flat.out app.out
}

@test "--focus keeps whole stacks, and --hide gives cost to the caller" {
    assert_report --view=folded --focus='che*' --focus=serve --hide=shared --hide=serve app.out <<'END'
main;cheap 220
main;cheap;leaf 10
leaf 60
(hidden) 40
END
    run -0 irgrind report --focus=dear --hide=absent app.out
    assert_contains "$output" "--focus keeps 650 of 1,000 Ir (65.00%)"
    assert_contains "$output" "Nothing is named 'absent'"
    refused "--focus leaves nothing" --focus=ea app.out
}

@test "--per-thread tells threads of one name apart" {
    sed 's/^pid: 7/pid: 8/' app.out >child.out
    run -0 irgrind report --per-thread --sort=comm --format=tsv app.out child.out
    assert_equal "$(cut -f 2- <<<"$output" | tr '\t\n' ' ,')" \
        "self comm,900 app (7/1),900 app (8/1),100 worker (7/2),100 worker (8/2),"
}

@test "a page offers the 100 costliest threads, and says so" {
    seq 101 | awk '{print "t" $1 "|work " $1}' | make_profile >threads.out
    irgrind report -o threads.html threads.out
    assert_equal "$(grep -o '"name":"t[0-9]* (' threads.html | tr -dc '0-9\n')" "$(seq 101 -1 2)"
    grep -q 'Only the 100 costliest threads' threads.html
}

@test "--base pairs functions across builds, and keeps those that came or went" {
    printf '%s\n' 'app|main|parse.isra.0 10' 'app|main|gone 5' 'app|main|old 1' | make_profile >base.out
    printf '%s\n' 'app|main|parse.isra.7 30' 'app|main|came 7' 'app|main|new 2' | make_profile >app.out
    assert_report --view=folded --base=base.out --rename='^old$=new' app.out <<'END'
main;parse 10 30
main;came 0 7
main;gone 5 0
main;new 1 2
END
    assert_contains "$(irgrind report --view=flame --base=base.out app.out)" "+23 against base.out (./app)"
}

@test "a flame graph folds outer frames, but never those where a change lies" {
    outer() { irgrind report --view=flame "$@" | sed -n 's/.*"outer":\([0-9]*\).*/\1/p'; }
    deep() { printf 'app|a|b|c|d|e|%s\n' "f|g $1" 'f|h 5000' "side $2" | make_profile; }
    deep 5000 100 >base.out
    deep 6000 100 >inner.out
    deep 5000 200 >side.out
    deep 5000 2000 >wide.out
    assert_equal "$(outer app.out) $(outer side.out) $(outer wide.out)" "0 5 4"
    assert_equal "$(outer --base=base.out inner.out) $(outer --base=base.out side.out)" "5 4"
}

@test "the still picture labels a narrow box with the end of its name" {
    printf 'app|main|%s\n' 'wide 800' 'outer::Inner<a::B>::method 70' 'a::extraordinarily_long 50' \
        '0x0000000000001a20 80' | make_profile >narrow.out
    assert_equal "$(irgrind report --view=flame narrow.out |
        sed -n 's/^<text class="label"[^>]*>\(.*\)<.text>/\1/p' | paste -s -d ' ')" \
        "all main wide 0x1a20 method extrao…"
}

@test "--source-map finds source that was built elsewhere" {
    mkdir here
    seq -f 'mapped %g' 70 >here/app.c
    sed -i 's|app\.c|/absent/build/app.c|' app.out
    page() { irgrind report --view=html "$@" app.out; }
    assert_contains "$(page --source-map=/absent/build=here)" '"40":"mapped 40"'
    assert_contains "$(page --source-map=/absent=here --source-map=/absent/build/=here/)" "mapped 40"
    assert_lacks "$(page --source-map=/absent/buil=here)" "mapped 40"
    refused "takes OLD=NEW, two folders, not 'here'" --view=html --source-map=here app.out
    refused "'gone' is no folder" --view=html --source-map=/absent=gone app.out
}

@test "names stay text in every view" {
    hostile_example >odd.out
    adds_up 255 odd.out
    run -0 irgrind report --view=folded odd.out
    assert_contains "$output" 'main;<[u8: 4]>::f 16'
    assert_contains "$output" 'main;caf\xe9 4'
    run -0 irgrind report odd.out
    assert_contains "$output" '\x1b[2Jx\x09y'
    run -0 irgrind report --format=tsv odd.out
    assert_contains "$output" $'\t\'=cmd()\t/bin/app\t\'=SUM(A1)'
    run -0 irgrind report --view=scopes odd.out
    assert_contains "$output" $'\n\'=SUM(A1)\t'
    run -0 irgrind report --format=markdown odd.out
    assert_contains "$output" "| \`<img src=x onerror=alert(2)>\` |"
}

@test "tables fit the terminal, and shorten template arguments first" {
    local name='ns::sort<std::vector<std::pair<long, long>, std::allocator<std::pair<long, long> > > >(int)'
    echo "app|main|(below main)|$name 5" | make_profile >long.out
    local view
    for view in flat tree scopes; do
        COLUMNS=72 irgrind report --view=$view --format=text long.out >table
        (($(LC_ALL=C.UTF-8 wc -L <table) <= 72))
        assert_contains "$(cat table)" "ns::sort<"
        assert_contains "$(COLUMNS=72 irgrind report --view=$view --format=text --full-names long.out)" "$name"
    done
    assert_contains "$(COLUMNS=72 irgrind report long.out)" "ns::sort<std::vector<…> >(int)"
}

@test "colour needs a terminal and no NO_COLOR" {
    needs script
    export TERM=xterm
    assert_contains "$(NO_COLOR='' script -qec 'irgrind report app.out' /dev/null)" $'\033[31m60.00%'
    assert_lacks "$(NO_COLOR=1 script -qec 'irgrind report app.out' /dev/null)" $'\033[3'
    assert_lacks "$(NO_COLOR='' irgrind report app.out)" $'\033'
}

@test "-o picks the view by its suffix, and spoils no file" {
    irgrind report -o out.svg app.out
    irgrind report --view=flame app.out | cmp - out.svg
    echo kept >out.html
    refused missing.out -o out.html app.out missing.out
    assert_equal "$(cat out.html)" kept
    refused "would replace app.out" -o ./app.out app.out
    example | cmp - app.out
    refused "/dev/full" -o /dev/full app.out
}

@test "--event chooses what is counted" {
    printf '%s\n' 'events: Ir Dr Net' 'fn=f' '1 10 3 -4' >events.out
    assert_equal "$(irgrind report --view=folded --event=Dr events.out 2>/dev/null)" "f 3"
    refused "has no event 'Dw'" --event=Dw events.out
    refused "negative costs" --event=Net events.out
    echo '2 0 0 9' >>events.out
    refused "negative costs on some lines" --event=Net --sort=line events.out
}

@test "an option that is wrong, or that the view would ignore, is refused" {
    refused "no profile"
    refused "--view takes flat, tree, scopes, folded, flame or html, not 'pie'" --view=pie app.out
    refused "--sort takes comm, dso, symbol, file or line, not 'self'" --sort=self app.out
    refused "--sort takes children or self, not 'dso'" --sort=dso --view=tree app.out
    refused "'nan' is not a percentage from 0 to 100" --percent-limit=nan app.out
    refused "--format does not apply to --view=flame" --view=flame --format=json app.out
    refused "irgrind diff" --base=app.out app.out
    refused "--inline does not apply with --base" --view=flame --inline --base=app.out app.out
    refused "lines are not recorded per thread" --sort=comm,line app.out
}
