#!/usr/bin/env bats
# The events that belong to stacks: steady, allocations and system calls.

load ../common
load plugin

# costs EVENT [PROFILE]: the self cost of each function, as NAME=COST in the order of the names.
costs() {
    irgrind report --view=folded --event="$1" "${2:-out}" |
        awk '{ cost = $NF; $NF = ""; sub(/ $/, ""); sub(/.*;/, ""); sum[$0] += cost }
             END { for (name in sum) print name "=" sum[name] }' | LC_ALL=C sort | xargs -d '\n'
}

total() {
    irgrind report --format=json --event="$1" "${2:-out}" | jq .total
}

heap_totals() {
    echo "$(total allocations) $(total allocated-bytes) $(total peak-bytes)"
}

@test "an instruction that repeats is priced as the library's copy or fill" {
    only_on amd64
    build repeats.S
    profile --steady=yes ./program
    # The other instructions, a call's price, and that of 4,096 bytes.
    assert_equal "$(costs steady)" \
        "(below main)=7 copy_bytes=$((4 + 10 + 28 * 16)) copy_words=$((4 + 10 + 28 * 16)) fill=$((3 + 11 + 16 * 16)) fill_nothing=$((3 + 11))"
    assert_equal "$(total Ir)" $((7 + 4 + 4097 + 4 + 513 + 3 + 1025 + 3 + 1))
}

@test "a routine costs its price, shared or linked in, and whenever instrumentation starts" {
    not_emulated "the C library is not in a folder of the system"
    cat >main.c <<'C'
#include <string.h>
#include <valgrind/callgrind.h>
static char text[2000];
__attribute__((noinline)) int region(void) { int sum = 0; for (int i = 0; i < 256; i++) sum += strlen(text + i % 2 * 1000); return sum; }
int main(void) { memset(text, 'x', 1100); text[500] = 0; CALLGRIND_START_INSTRUMENTATION; return !region(); }
C
    local flags
    for flags in -Wl,-z,now -static; do
        gcc -fno-builtin $flags -o program main.c
        profile --steady=yes --collect-in=region --instr-atstart=no ./program
        [[ $(costs steady) =~ strlen[^=]*=([0-9]+) ]]
        assert_equal "${BASH_REMATCH[1]}" $((256 * 12 + (160 * 58 + 340 * 22 + 100 * 58) / 2))
    done
}

@test "a program's own routines are never priced" {
    cat >main.c <<'C'
static char heap[1 << 16], *next = heap;
unsigned long strlen(const char *text) { unsigned long n = 0; while (text[n]) n++; return n; }
void *malloc(unsigned long size) { return (next += (size + 15) & -16) - ((size + 15) & -16); }
void free(void *block) {}
void *calloc(unsigned long count, unsigned long size) { return malloc(count * size); }
void *realloc(void *block, unsigned long size) { return 0; }
__attribute__((noinline)) int region(const char *text) { return !malloc(strlen(text)); }
int main(int argc, char **argv) { return region(argv[0]); }
C
    local flags
    for flags in -pie $(per_arch -static ''); do # the static library of arm64 insists on its strlen
        gcc -fno-builtin "$flags" -o program main.c
        profile --steady=yes --collect-in=region ./program
        assert_equal "$(costs steady)" "$(costs Ir)"
    done
}

@test "allocations are those asked for in the region, and go to their callers" {
    build heap.cpp -std=c++17 -fno-builtin
    profile --allocations=yes --collect-in=region ./program 3
    assert_equal "$(costs allocations)" 'in_c=21 in_cpp=9 region=6'
    assert_equal "$(heap_totals)" '36 15900 4000'
}

@test "allocations equal DHAT's" {
    build heap.cpp -std=c++17 -fno-builtin
    local command
    for command in './program 50' 'sort /etc/passwd'; do
        # shellcheck disable=SC2086
        valgrind --tool=dhat --run-libc-freeres=no --run-cxx-freeres=no --dhat-out-file=dhat $command 2>log >/dev/null
        # shellcheck disable=SC2086
        profile --allocations=yes $command >/dev/null
        assert_equal "$(heap_totals)" \
            "$(tr -d , <log | awk '/Total:/ { printf "%s %s ", $6, $3 } /At t-gmax:/ { print $4 }')"
    done
}

@test "jemalloc and mimalloc give the same allocations, and are not priced" {
    local library
    for library in jemalloc mimalloc; do
        [[ $(gcc -print-file-name="lib$library.so") == /* ]] || skip "$library is not installed"
        build heap.cpp -std=c++17 -fno-builtin -l$library
        profile --allocations=yes --steady=yes --collect-in=region ./program 3
        assert_equal "$(heap_totals)" '36 15900 4000'
        grep -q "^c\?ob=.*$library" out
        assert_lacks "$(costs steady)" 'malloc=105'
    done
}

@test "Rust's default allocator is counted" {
    needs rustc
    cat >main.rs <<'RUST'
#[no_mangle] #[inline(never)]
pub fn region(size: usize) -> (Vec<u8>, Box<u64>) { let mut v = vec![0u8; size]; v.reserve_exact(size); (v, Box::new(7)) }
fn main() { std::process::exit((region(std::env::args().count() * 100).0.capacity() != 200) as i32) }
RUST
    rustc main.rs
    profile --allocations=yes --collect-in=region ./main
    assert_equal "$(heap_totals)" '3 308 208'
}

@test "a peak starts again at each dump" {
    build heap.cpp -std=c++17 -fno-builtin
    profile --allocations=yes --collect-in=region --dump-after=region ./program 2
    assert_equal "$(total peak-bytes out.1) $(total peak-bytes out.2)" '4000 4000'
}

@test "system calls equal strace's, with levers and without" {
    needs strace
    build heap.cpp -std=c++17 -static
    strace -o traced ./program 20 2>/dev/null || skip "strace cannot trace here"
    local expected
    expected=$(grep -oE '^[a-z0-9_]+\(' traced | tr -d '(' | grep -v '^execve$' | LC_ALL=C sort | uniq -c |
        awk '{ print $2 "=" $1 }' | LC_ALL=C sort | xargs)
    profile --syscalls=yes ./program 20
    assert_equal "$(costs syscalls)" "$expected"
    pinned --syscalls=yes ./program 20
    assert_equal "$(costs syscalls)" "$expected"
}

@test "a profile with these events is one of Ir to other readers" {
    build heap.cpp -std=c++17
    profile --steady=yes --allocations=yes --syscalls=yes ./program
    mv out with
    profile ./program
    diff <(grep -v '^#:\|^pid:' with) <(grep -v '^#:\|^pid:' out)
    diff <(irgrind annotate with | grep -v '^Profile') <(irgrind annotate out | grep -v '^Profile')
}
