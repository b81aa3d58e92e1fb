#!/usr/bin/env bats
# `irgrind annotate` against callgrind_annotate. annotate.bats asserts each intended difference.

load ../common

setup() {
    needs callgrind_annotate python3
    cd "$BATS_TEST_TMPDIR" || return
}

compare() {
    python3 "$BATS_TEST_DIRNAME/annotate/compare.py" "$@"
}

# A program in which no function is recursive and no two share a line: the script gets those wrong.
build_program() {
    mkdir src
    cat >src/work.h <<'EOF'
static inline __attribute__((always_inline)) int twice(volatile int *n)
{
    return *n + *n;
}
EOF
    cat >src/main.c <<'EOF'
#include "work.h"
#include <stdlib.h>

static __attribute__((noinline)) int sum(int count)
{
    volatile int total = 0;
    while (count-- > 0)
        total = twice(&total) % 7 + count;
    return total;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 100; i++)
        argc += sum(i * 20);
    return argv == NULL || argc == 0;
}
EOF
    gcc -O1 -g src/main.c -o program
    mkdir elsewhere
    cd elsewhere || return
}

@test "made-up profiles and sources, across the options" {
    compare generated {1..60}
}

@test "fresh profiles by callgrind and cachegrind" {
    build_program
    valgrind -q --tool=callgrind --callgrind-out-file=plain ../program
    compare same plain
    assert_contains "$(irgrind annotate plain)" "=> $BATS_TEST_TMPDIR/src/main.c:sum (100x)"
    compare same --tree=both --threshold=100 --auto=no plain
    compare inclusive plain
    valgrind -q --tool=callgrind --callgrind-out-file=rich --dump-instr=yes --collect-jumps=yes \
        --cache-sim=yes --branch-sim=yes ../program
    compare same --context=1 --show=Bcm,Ir --sort=Dr:90,Ir rich
    valgrind -q --tool=cachegrind --cachegrind-out-file=flat ../program
    compare same flat
}

@test "fresh profiles by irgrind, which the script reads with no warning" {
    build_program
    local mode
    for mode in flat graph stacks; do
        irgrind run -q --record=$mode --dump-instr=yes --callgrind-out-file=$mode -- ../program
        assert_equal "$(callgrind_annotate $mode 2>&1 >/dev/null)" ""
        compare same $mode
        compare same --tree=both --threshold=100 --auto=no $mode
    done
    compare inclusive graph
}

# foreign REGEX: the other producers' profiles, but for those whose name matches.
foreign() {
    printf '%s\n' "$FOREIGN_PROFILES"/*.out | grep -vE "$1"
}

# The script cannot read these, or takes their calls=0 for self cost.
UNREADABLE='too-high|no-summary|lsprof|go-pprof|xtree|series-part10'

@test "other producers' profiles sum to their self costs" {
    needs_foreign_profiles
    local name event expected count=0
    while IFS=$'\t' read -r name event expected _; do
        [[ $name != name && $name != *too-high* ]] || continue
        run -0 irgrind annotate --show="$event" --show-percs=no --threshold=100 --auto=no \
            "$FOREIGN_PROFILES/$name"
        assert_equal "$name $(sed '1,/file:function$/d' <<<"$output" |
            awk '{ gsub(",", "", $1); sum += $1 } END { printf "%.0f", sum }')" "$name $expected"
        count=$((count + 1))
    done <"$FOREIGN_PROFILES/SOURCES.tsv"
    ((count > 0))
}

@test "other producers' profiles print as the script prints them" {
    needs_foreign_profiles
    cmp <(irgrind annotate "$FOREIGN_PROFILES/rustls-base.out" --auto=no) \
        <(callgrind_annotate --auto=no "$FOREIGN_PROFILES/rustls-base.out")
    local file
    # These three have a summary that is too small or wrapped, or several parts.
    for file in $(foreign "$UNREADABLE|pyprof2calltree|series-final|appended"); do
        # That callgrind left an object unnamed, which is ` []` in our trees and nothing in theirs.
        [[ $file == *0.10.1* ]] && tree=none || tree=both
        compare same --tree="$tree" --threshold=100 --auto=no "$file"
    done
}

@test "other producers' inclusive costs are the script's, less recursion" {
    needs_foreign_profiles
    # In four-events, a function is called by itself alone; the script shows just those calls.
    mapfile -t files < <(foreign "$UNREADABLE|empty|four-events|3.5-instr|instr-jumps")
    compare inclusive "${files[@]}"
}
