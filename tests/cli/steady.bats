#!/usr/bin/env bats
# The gate by `steady`, and on allocations and system calls, with real programs.

load ../common
load results

# measure FOLDER COMMAND [KEY...]: a suite of one benchmark `a`, with these further lines.
measure() {
    printf '%s\n' "benchmarks: [{name: a, command: $2}]" "${@:3}" >irgrind.yml
    irgrind bench -o "$1" >/dev/null
}

# verdict STATUS BASE CANDIDATE FILTER: applies a jq filter to the gate's list of benchmarks.
verdict() {
    run "-$1" irgrind gate --format=json "$2" "$3"
    jq -c ".benchmarks | $4" <<<"$output"
}

@test "each priced routine fails by more calls or more bytes, and none by its addresses" {
    gcc -O1 -fno-builtin -I"$ROOT/include" -o routines "$PROGRAMS/routines.c"
    local side
    for side in base:'64 100 200 0' calls:'65 100 200 0' bytes:'64 116 216 0' moved:'64 100 200 777'; do
        echo "exec ./routines ${side#*:}" >run.sh
        measure "${side%:*}" 'sh run.sh' "collect: 'call_*'"
    done
    assert_equal "$(verdict 1 base calls 'map(.status) | [length, unique]')" '[50,["regressed"]]'
    assert_equal "$(verdict 1 base bytes 'map(select(.metrics.steady.delta <= 0) | .name[2:]) | sort')" \
        '["aligned_alloc","free","malloc","memalign","posix_memalign","pvalloc","valloc"]'
    assert_equal "$(verdict 0 base moved 'map(.metrics.steady.delta) | unique')" '[0]'
    (($(verdict 0 base moved 'map(select(.layout != 0)) | length') > 20))
}

@test "unrelated edits leave steady where it was, in real libraries" {
    run -0 python3 "$ROOT/scripts/determinism_layout.py" layout --edits 3 --only jansson c
    assert_contains "$output" '| jansson |'
}

# lookups PADDING CALLS: a program that compares its key, which the padding moves, with so many names.
lookups() {
    cat >main.c <<C
#include <string.h>
_Alignas(4096) const struct { char help[$1], key[8]; } texts = {"usage", "score"};
char *names[2000];
__attribute__((noinline)) int lookup(void) { int n = 0; for (int i = 0; i < $2; i++) n += !strcmp(names[i], texts.key); return n; }
int main(void) { for (int i = 0; i < 2000; i++) names[i] = strdup("name"); return lookup(); }
C
    gcc -O2 -g -fno-builtin -o program main.c
}

@test "layout neither fails a change nor hides one, and max stays on what ran" {
    lookups 100 1000 && measure low ./program 'collect: lookup'
    lookups 4080 1000 && measure high ./program 'collect: lookup'
    lookups 100 1020 && measure more ./program 'collect: lookup'
    assert_equal "$(verdict 0 low high '.[0] | [.status, .judged_by, .delta > 2000, .layout == .delta]')" \
        '["within","steady",true,true]'
    run -0 irgrind gate low high
    assert_contains "$output" 'Set aside'

    assert_equal "$(verdict 1 high more '.[0] | [.delta < 0, .explained_metric, .functions[0].delta,
        (.functions | map(.delta) | add) == .metrics.steady.delta, .call_path.functions[-2]]')" \
        "[true,\"steady\",$((20 * 18)),true,\"lookup\"]"

    edit high ".benchmarks[0].max = $(jq '.benchmarks[0].instructions - 1' high/results.json)"
    run -1 irgrind gate low high
    assert_contains "$output" 'instructions is over the hard budget'
}

@test "instructions decide where a side lacks steady, or links the C library otherwise" {
    lookups 100 1000 && measure low ./program 'collect: lookup'
    lookups 4080 1000 && measure high ./program 'collect: lookup' 'steady: no'
    assert_equal "$(verdict 1 low high '.[0].judged_by')" '"instructions"'
    gcc -O2 -fno-builtin -static -o program main.c
    measure static ./program 'collect: lookup'
    run irgrind gate low static
    assert_contains "$output" 'link the C library differently'
}

@test "a function's limit holds for steady, seed by seed" {
    local command='./program, functions: {lookup: 0.5%}'
    lookups 100 1000 && measure low "$command" 'seeds: 2' 'threshold: 50%'
    lookups 4080 1000 && measure high "$command" 'seeds: 2' 'threshold: 50%'
    lookups 100 1020 && measure more "$command" 'seeds: 2' 'threshold: 50%'
    irgrind gate low high
    run -1 irgrind gate high more
    assert_contains "$output" 'lookup and its callees: +'
}

@test "a realloc costs the same whether or not it moves" {
    cat >main.c <<'C'
#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) void *grow(void *block) { for (int n = 40000; n <= 100000; n += 20000) block = realloc(block, n); return block; }
int main(void) { void *block = malloc(20000); if (NEIGHBOUR) kept = malloc(24); return !grow(block); }
C
    local neighbour
    for neighbour in 0 1; do
        gcc -DNEIGHBOUR=$neighbour -o program main.c
        measure $neighbour ./program 'collect: grow'
    done
    assert_equal "$(verdict 0 0 1 '.[0] | [.delta > 1000, .metrics.steady.delta]')" '[true,0]'
}

@test "a small regression in a hash table suggests seeds" {
    results a 'name: "a", instructions: 1000, costs: "0:100:1000:1 1:900:900:10"'
    results b 'name: "a", instructions: 1020, costs: "0:105:1020:1 1:915:915:10"'
    results c 'name: "a", instructions: 1200, costs: "0:105:1200:1 1:1095:1095:10"'
    run -1 irgrind gate a b
    assert_contains "$output" 'hash_a looks like part of a hash table'
    run -1 irgrind gate a c
    assert_lacks "$output" 'seeds'
}

@test "one more allocation, or one more system call, fails a limit of 0 and names its caller" {
    cat >main.c <<'C'
#include <stdlib.h>
#include <unistd.h>
void *volatile kept;
__attribute__((noinline)) void remember(int more) { do kept = malloc(10); while (more--); }
__attribute__((noinline)) void report(int more) { do write(1, "", 0); while (more--); }
int main(void) { for (volatile int i = 0; i < 1000000; i++); remember(BLOCKS); report(WRITES); }
C
    local side
    for side in 00 10 01; do
        gcc -g -DBLOCKS="${side:0:1}" -DWRITES="${side:1}" -o program main.c
        measure $side ./program 'metrics: {allocations: 0, syscalls: 0}'
    done
    local explanation='.[0] | [.explained_metric, .functions[0].name, .call_path.functions[1]]'
    assert_equal "$(verdict 1 00 10 "$explanation")" '["allocations","remember","remember"]'
    assert_equal "$(verdict 1 00 01 "$explanation")" '["syscalls","write","report"]'
    assert_equal "$(jq '.benchmarks[0].metric_details.syscalls.by_name.write' 01/results.json)" 2

    local format
    for format in text markdown html junit; do
        run -1 irgrind gate --format=$format 00 10
        assert_contains "${output//\\/}" 'allocated-bytes'
    done
}

@test "a metric that does not exist is refused with the list" {
    run -2 measure out true 'metrics: {alloc: 0}'
    assert_contains "$output" 'is none of the metrics: cycles, '
}

@test "column-major against row-major fails on cycles, and names the line" {
    cat >main.c <<'C'
static int cells[512][512];
int main(void) {
    int sum = 0;
    for (int i = 0; i < 512; i++)
        for (int j = 0; j < 512; j++)
            sum += *(volatile int *)&CELL;
    return sum;
}
C
    local keys=('collect: main' 'threshold: 50%' 'metrics: {cycles: 30%, branch-misses: 0}')
    gcc -O1 -g '-DCELL=cells[i][j]' -o program main.c && measure rows ./program "${keys[@]}"
    gcc -O1 -g '-DCELL=cells[j][i]' -o program main.c && measure columns ./program "${keys[@]}"
    # By rows each line of the cache misses once, and by columns each access does.
    assert_equal "$(verdict 1 rows columns '.[0] | [.explained_metric,
        (.metrics["l1-misses"] | (.base, .candidate) / 1000 | floor)]')" \
        "[\"cycles\",$((512 * 512 / 16 / 1000)),$((512 * 512 / 1000))]"
    run -1 irgrind gate rows columns
    assert_contains "$output" 'main.c:6'
    assert_contains "$output" 'sum += *(volatile int *)&CELL;'
}

@test "seeds move the heap, both small blocks and mapped ones" {
    cat >main.c <<'C'
#include <stdio.h>
#include <stdlib.h>
int main(void) { FILE *log = fopen("blocks", "a"); return fprintf(log, "%p %p\n", malloc(8), malloc(1 << 20)) < 0; }
C
    gcc -o program main.c
    measure first ./program 'seeds: 4'
    assert_equal "$(cut -d' ' -f1 blocks | sort -u | wc -l) $(cut -d' ' -f2 blocks | sort -u | wc -l)" '4 4'
    measure again ./program 'seeds: 4'
    assert_equal "$(sort -u blocks | wc -l)" 4
}

@test "binding a symbol lands in no region" {
    cat >main.c <<'C'
#include <stdlib.h>
__attribute__((noinline)) long parse(const char *text) { return strtol(text, 0, 10); }
int main(void) { return (SETUP && strtol("0", 0, 10)) + parse("0"); }
C
    local setup
    for setup in 0 1; do
        gcc -DSETUP=$setup -Wl,-z,lazy -o program main.c
        measure bound$setup ./program 'collect: parse'
        measure lazy$setup ./program 'collect: parse' 'isolate: no-binding'
    done
    assert_equal "$(verdict 0 bound1 bound0 '.[0].delta')" 0
    (($(verdict 1 lazy1 lazy0 '.[0].delta') > 300))
}

# by_size STATEMENT SIZE...: counts a region that runs the statement, into a folder for each SIZE.
by_size() {
    cat >main.c <<C
#include <stdlib.h>
#include <string.h>
char text[20000], other[20000], *volatile kept;
__attribute__((noinline)) void region(void) { for (int i = 0; i < 100; i++) { $1; } }
int main(void) { memset(text, 'x', 10000); memset(other, 'x', SIZE % 10000); kept = malloc(SIZE % 200000); region(); }
C
    local size
    for size in "${@:2}"; do
        gcc -fno-builtin -DSIZE="$size" -o program main.c
        measure "$size" ./program 'collect: region' 'metrics: {syscalls: 0}'
    done
}

@test "a search pays for what it looks for too" {
    by_size 'kept = strstr(text, other)' 1000 1100
    assert_equal "$(verdict 1 1000 1100 '.[0].metrics.steady.percent > 5')" true
    by_size 'kept = text + strspn(text, other)' 16 17
    assert_equal "$(verdict 1 16 17 '.[0].metrics.steady.percent > 100')" true
}

@test "a block that is mapped is not priced as if it were cleared" {
    by_size 'free(calloc(SIZE, 1))' 40000000 80000000 1000000 2000000
    assert_equal "$(verdict 0 40000000 80000000 '.[0].metrics.steady.delta')" 0
    # Once one has been freed, these come from the heap.
    assert_equal "$(verdict 1 1000000 2000000 '.[0].metrics.steady.delta')" $((99 * 1000000 * 16 / 256))
}

@test "an allocation outside the region moves no system call into it" {
    by_size 'kept = malloc(1000)' 1 100000
    assert_equal "$(verdict 0 1 100000 '.[0].metrics.syscalls | [.base, .candidate]')" '[0,0]'
}
