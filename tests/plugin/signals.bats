#!/usr/bin/env bats
# Handlers, faults and deaths.

load ../common
load plugin

setup() {
    cd "$BATS_TEST_TMPDIR" && build signals.c
}

@test "a handler is a root, outside the function that it interrupts" {
    for scenario in handles alternates; do
        profile ./program $scenario
        expect 'handler;handling 2100' stacks handling
        expect '' callers handler
        expect "main;$scenario;raise_often;after 3" stacks after
    done
}

@test "timer signals change nothing in the function that they interrupt" {
    profile ./program ticks
    expect '1 100000001' call ticks leaf
}

@test "a fault in mid-block counts the instructions before it, and no others" {
    needs_core DISCARD
    for record in flat stacks; do
        profile --record=$record --dump-instr=yes ./program escapes
        expect '100 100 100' instructions touch
    done
    expect 'main;escapes;after 3' stacks after
}

@test "a division by zero counts the instructions before it, and no others" {
    needs_core DISCARD
    only_on amd64
    profile --dump-instr=yes ./program divides
    expect 2100 self handling
    expect '100 100 100' instructions divide
}

@test "an instruction that faults and is tried again counts once" {
    profile ./program resumes
    expect '100 800' call resumes touch
}

@test "a program killed by SIGSEGV or SIGTERM leaves its profile" {
    run -139 profile ./program crashes
    expect '1 201' call crashes leaf
    run -143 profile ./program terminates
    expect '1 201' call terminates leaf
}

@test "Valgrind's report of a crash has lines, and unwinds through the C library" {
    printf '%s\n' '#include <stdlib.h>' \
        'static int compare(const void *a, const void *b) { return *(volatile int *)0; }' \
        'int main(void) { int items[9] = {0}; qsort(items, 9, sizeof *items, compare); return 0; }' >crash.c
    gcc -O2 -g -o crash crash.c
    run -139 profile ./crash
    assert_contains "$output" 'compare (crash.c:2)'
    assert_contains "$output" 'main (crash.c:3)'
}

@test "a call, a jump or a return to address 0 is the program's crash, and leaves its profile" {
    local transfers=('xor %eax, %eax; '{'call *%rax','jmp *%rax','push %rax; ret'}) transfer record
    [[ $ARCH == amd64 ]] || transfers=('mov x0, 0; '{blr,br,ret}' x0')
    for transfer in "${transfers[@]}"; do
        echo "int main(void) { __asm__(\"$transfer\"); }" | gcc -o crash -xc -
        for record in flat graph stacks; do
            run -139 profile --record=$record ./crash
            assert_contains "$output" 'at 0x0:'
            grep -q '^totals:' out
        done
    done
}
