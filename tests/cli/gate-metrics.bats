#!/usr/bin/env bats
# The gate on metrics other than instructions, and on functions that the compiler split.

load ../common
load results

# allocating COUNT DETAILS: a benchmark for `results`, whose instructions do not change.
allocating() {
    echo "name: \"a\", instructions: 1000, metrics: {allocations: $1}, metric_details: {allocations: {$2}}"
}

@test "a metric is judged by its own limits, and explained by its own functions" {
    results a "$(allocating 10 'costs: "0:4:10:1 3:6:6:1"')"
    results b "$(allocating 12 'threshold: "2", costs: "0:4:12:1 3:8:8:1"')"
    irgrind gate a b
    edit b '.benchmarks[0].metric_details.allocations.threshold = "1"'
    run -1 irgrind gate --format=json a b
    assert_equal "$(jq -c '.benchmarks[0] | [.delta, .explained_metric, (.functions[] | .name, .delta)]' <<<"$output")" \
        '[0,"allocations","lex",2]'
    assert_contains "$output" "+2 allocations (+20.00%) is over the threshold of 1."
    edit b '.benchmarks[0].metric_details.allocations |= (.threshold = "9" | .max = 11)'
    run -1 irgrind gate --accept=a a b
    assert_contains "$output" "12 allocations is over the hard budget"
}

@test "a metric without limits is only passed on" {
    results a "$(allocating 10 '')"
    results b "$(allocating 99 '')"
    run -0 irgrind gate --format=bmf a b
    assert_equal "$(jq -c .a <<<"$output")" '{"instructions":{"value":1000},"allocations":{"value":99}}'
}

@test "growth from zero is over any percentage" {
    results a "$(allocating 0 'threshold: "50%"')"
    results b "$(allocating 1 'threshold: "50%"')"
    irgrind gate a a
    run -1 irgrind gate a b
}

@test "a limit on a metric that a side did not count is an error" {
    results a 'name: "a", instructions: 1000'
    results b "$(allocating 1 'threshold: "1"')"
    run -2 irgrind gate a b
    assert_contains "$output" "a limit on allocations, which the base did not count"
    cp b/results.json a
    edit b 'del(.benchmarks[0].metrics)'
    run -2 irgrind gate a b
    assert_contains "$output" "a limit on allocations, which the candidate did not count"
}

@test "shards keep their metrics" {
    results a "$(allocating 10 'costs: "3:10:10:1"')" 'name: "z", instructions: 5'
    results b/1 'name: "z", instructions: 5, costs: "0:5:5:1"'
    results b/2 "$(allocating 12 'threshold: "1", costs: "3:12:12:1"')"
    edit b/1 '.shard = {number: 1, of: 2} | .functions |= reverse'
    edit b/2 '.shard = {number: 2, of: 2}'
    run -1 irgrind gate --format=json a b
    assert_equal "$(jq -c '.benchmarks[0].functions | map(.name, .delta)' <<<"$output")" '["lex",2]'
}

@test "a function's limit covers its split part, wherever that is called from, and counts it once" {
    cat >split.c <<'END'
#include "spin.h"
SPINNER(spin);
void part(long n) __asm__("f.part.0");
void part(long n) { spin(n); }
void f(void) { spin(100000); part(INSIDE); }
int main(void) { f(); part(OUTSIDE); }
END
    echo 'benchmarks: [{name: a, command: ./split, threshold: 500%, functions: {f: 1000}}]' >irgrind.yml
    measure() {
        gcc -static -I"$PROGRAMS" -DINSIDE="$2" -DOUTSIDE="$3" -o split split.c
        irgrind bench -o "$1"
    }
    measure base 10 10
    measure inside 510 10
    measure outside 10 511
    irgrind gate base inside
    run -1 irgrind gate base outside
    assert_contains "$output" "f and its callees: +1,002 "

    local side
    for side in base outside; do
        edit $side 'del(.benchmarks[] | .inner_calls, .metric_details[].inner_calls)'
    done
    run -1 irgrind gate base outside
    rm -r outside/profiles
    run -2 irgrind gate base outside
    assert_contains "$output" "the compiler split it"
}

# split_program MAIN F G: measures `base` and `candidate`, with N as 1000 and as 1500. Those are the
# bodies of three functions, and `part` is a part of f.
split_program() {
    cat >split.c <<END
#include "spin.h"
SPINNER(spin);
void f(int again), g(int again), part(long n) __asm__("f.${PART:-part.0}");
void part(long n) { spin(n); }
void f(int again) { $2; }
void g(int again) { $3; }
int main(void) { $1; }
END
    echo "benchmarks: [{name: a, command: ./split, threshold: 500%, functions: {f: $LIMIT}}]" >irgrind.yml
    gcc -static -I"$PROGRAMS" -DN=1000 -o split split.c
    irgrind bench -o base
    gcc -static -I"$PROGRAMS" -DN=1500 -o split split.c
    irgrind bench -o candidate
}

@test "a part that its function reaches through another counts once" {
    local PART
    for PART in part.0 constprop.0; do
        # 1,000 more than about 20,000 is 5%, but half of that if the part counted twice.
        LIMIT=4% split_program 'f(0)' 'g(0)' 'spin(N); part(9000)'
        run -1 irgrind gate base candidate
        LIMIT=1000 split_program 'f(0)' 'g(0)' 'part(N)'
        irgrind gate base candidate
        run -0 irgrind diff --inclusive --format=json {base,candidate}/profiles/a.callgrind
        assert_equal "$(jq '.functions[] | select(.name == "f") | .delta' <<<"$output")" 1000
    done
}

# change_of_f OPTION...: how the gate says that f's inclusive cost changed.
change_of_f() {
    irgrind gate "$@" base candidate | sed -n 's/.*f and its callees: \([^ ]*\) .*/\1/p'
}

@test "parts that call each other in a cycle count once" {
    LIMIT=100 split_program 'g(1); part(N)' 'spin(9000); g(0)' 'if (again) f(0)'
    assert_equal "$(change_of_f)" +1,000
    LIMIT=100 split_program 'g(1)' 'spin(N); g(0)' 'if (again) f(0); else part(N)'
    rm -r {base,candidate}/profiles
    assert_equal "$(change_of_f)" +2,000
}

@test "functions that a rename joins count once, and without profiles a limit must hold either way" {
    PART=other LIMIT=1000 split_program 'f(0)' 'g(0)' 'part(N)'
    local rename='--rename=^f\.other$=f'
    irgrind gate "$rename" base candidate
    PART=other LIMIT=999 split_program 'f(0)' 'g(0)' 'part(N)'
    assert_equal "$(change_of_f "$rename")" +1,000
    rm -r base/profiles
    run -2 irgrind gate "$rename" base candidate
    assert_contains "$output" "--rename joined it"
}
