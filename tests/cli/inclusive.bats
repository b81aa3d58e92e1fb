#!/usr/bin/env bats
# A function has one inclusive cost, whichever command shows it.

load ../common

agree() {
    python3 "$BATS_TEST_DIRNAME/inclusive/agree.py" "$@"
}

generate() {
    [[ $(uname -m) == x86_64 ]] || skip 'the generated programs are for x86-64'
    python3 "$BATS_TEST_DIRNAME/inclusive/generate.py" "$1"
    gcc -g -nostdlib -static -Wl,-e,start -o program program.S
}

# measure COMMAND FUNCTION...: into ./results, the whole command and each function on its own.
measure() {
    local function
    {
        echo 'warmup: no'
        echo 'benchmarks:'
        echo "- {name: whole, command: $1, functions: {'*': 0}}"
        for function in "${@:2}"; do
            echo "- {name: '$function', command: $1, collect: '$function'}"
        done
    } >irgrind.yml
    irgrind bench -o results
}

# all_agree COMMAND FUNCTION...: --focus and --collect-in take a run each, so they get a sample.
all_agree() {
    measure "$@"
    agree views results/profiles/whole.callgrind "${@:2}"
    agree gate results
}

# calls_agree PROGRAM...: deferred lines keep apart the symbols that share a name.
calls_agree() {
    irgrind run -q --defer-lines=yes --callgrind-out-file=out -- "$@"
    agree calls out
}

@test "generated programs: every function, against a simulation" {
    local seed
    for seed in 1 2 3; do
        generate $seed
        calls_agree ./program
        agree expected out expected.json
        all_agree ./program a a.cold a.part.0 b b.isra.0 b.constprop.1 c c.cold d e prologue
        agree gate results '^[a-d]$=joined'
    done
}

# inclusive_rows PROFILE: annotate's, as COST NAME.
inclusive_rows() {
    irgrind annotate --inclusive=yes --threshold=100 --auto=no --show-percs=no "$1" |
        sed -nE 's/,//g; s/^ *([0-9]+) .*program.S:([^ ]*).*/\1 \2/p' | sort
}

tree_rows() {
    irgrind report --view=tree --percent-limit=0 --format=tsv "$1" |
        awk -F '\t' 'NR > 1 && $7 !~ /merged/ { print $2, $7 }' | sort
}

@test "without complete stacks, tables take the same costs from the calls" {
    generate 4
    irgrind run -q --callgrind-out-file=whole -- ./program
    agree expected whole expected.json
    local option expected
    expected=$(inclusive_rows whole)
    assert_equal "$(wc -l <<<"$expected")" 12
    for option in --record=graph --max-contexts=30; do
        irgrind run -q $option --callgrind-out-file=out -- ./program
        assert_equal "$(inclusive_rows out)" "$expected"
        assert_equal "$(tree_rows out)" "$expected"
    done
    assert_contains "$(irgrind report --view=tree out)" 'Stacks leave out some callers'
}

@test "separated callers keep their own costs" {
    generate 5
    irgrind run -q --callgrind-out-file=whole -- ./program
    irgrind run -q --separate-callers=1 --callgrind-out-file=out -- ./program
    assert_equal "$(inclusive_rows out | awk '/ prologue.[a-e]/ { sum += $1 } END { print sum }')" \
        "$(inclusive_rows whole | sed -n 's/ prologue$//p')"
}

@test "gprof2dot agrees once recursion is separated" {
    needs gprof2dot
    gcc -g -o flow "$PROGRAMS/flow.c"
    irgrind run -q --separate-recs=100 --collect-in=interprets --callgrind-out-file=out -- ./flow interprets
    irgrind run -q --collect-in=interprets --callgrind-out-file=plain -- ./flow interprets
    local share
    share=$(irgrind annotate --inclusive=yes --auto=no plain | sed -nE 's/.*\( ?(.*%)\) .*:inner .*/\1/p')
    assert_contains "$(gprof2dot --format=callgrind out)" "\ninner\n$share\n"
}

@test "python3" {
    local script='import json; json.loads(json.dumps(eval("[[1, (2, 3)], {4: [5]}]")))'
    echo "$script" >script.py # -I keeps Python from listing this folder, which changes
    calls_agree /usr/bin/python3 -IS script.py
    all_agree '/usr/bin/python3 -IS script.py' _PyEval_EvalFrameDefault PyObject_Vectorcall
}

@test "cc1plus" {
    needs g++
    echo 'template <int N> int f(int x) { return x * (N + 1); } int g() { return f<2>(3); }' >a.cpp
    local compile=("$(g++ -print-prog-name=cc1plus)" -quiet -O1 a.cpp -o /dev/null)
    calls_agree "${compile[@]}"
    all_agree "${compile[*]}" 'c_parse_file()'
}

@test "node" {
    needs node
    echo 'const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2)); f(22);' >script.js
    calls_agree node script.js
    all_agree "$(command -v node) script.js" Builtins_BaselineOutOfLinePrologue
}

@test "the row of an inlined file costs no more than its function" {
    echo 'void again(int), leaf(long);
static inline __attribute__((always_inline)) void step(int n) { if (n) again(n); else leaf(100000); }' >step.h
    echo '#include "spin.h"
#include "step.h"
SPINNER(leaf);
SPINNER(other);
void f(int n) { step(n); }
void again(int n) { f(n - 1); }
int main(void) { other(900000); f(2); }' >f.c
    gcc -g -static -I"$PROGRAMS" -o f f.c
    irgrind run -q --callgrind-out-file=out -- ./f
    run -0 irgrind annotate --inclusive=yes --auto=no --show-percs=no out
    local whole part
    whole=$(awk '/f\.c:f( |$)/ { print $1 }' <<<"$output") part=$(awk '/step\.h:f( |$)/ { print $1 }' <<<"$output")
    ((${whole//,/} < 200200 && ${part//,/} > 200001 && ${part//,/} <= ${whole//,/}))
}
