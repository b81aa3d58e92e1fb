#!/usr/bin/env bats
# Disassembly, and the change by instruction. The expected text is that of the assembler's input.

load ../common

# build NAME INSTRUCTIONS: a loop of 1,000 rounds with those in it, which is run into NAME.out.
build() {
    [[ $(uname -m) == x86_64 ]] || skip "the program is for x86-64"
    cat >app.s <<END
    .intel_syntax noprefix
    .globl main
    .type main, @function
main:
    mov ${3:-ecx}, 1000
1:  $2
    test ${3:-ecx}, ${3:-ecx}
    js 2f
    dec ${3:-ecx}
    jne 1b
    call leaf
    xor eax, eax
    ret
2:  ud2
    .size main, . - main
    .type leaf, @function
leaf:
    ret
    .size leaf, . - leaf
    .section .note.GNU-stack, "", @progbits
END
    gcc -g -static -Wl,--build-id "${@:4}" -o "$1" app.s
    irgrind run -q --collect-in=main --callgrind-out-file="$1.out" -- "./$1"
}

# The listing without source lines, blank lines, addresses and alignment.
plain() {
    sed -E '1,3d; /\.[sc]:[0-9]+/d; /^$/d; s/ +[0-9a-f]{4,}  +/ /; s/0x[0-9a-f]{4,}/X/; s/ +/ /g; s/^ //'
}

# changes BASE CANDIDATE: the instructions of main that were added, removed or run differently.
changes() {
    irgrind diff --function=main --asm --format=json "$@" |
        jq -r '.functions[0].blocks[].instructions[] | select(.delta != 0) | "\(.status) \(.delta) \(.instruction)"'
}

@test "annotate --asm lists counts, blocks, jump targets, callees and source lines" {
    build app 'add rax, 7'
    run -0 irgrind annotate --asm='ma*' app.out
    assert_contains "$output" "app]: 5,004 instructions"
    assert_contains "$output" "app.s:6: 1: add rax, 7"
    assert_equal "$(plain <<<"$output")" "1 0.02% B1
1 mov ecx, 0x3e8
3,000 59.94% B2, from B3
1,000 add rax, 7
1,000 test ecx, ecx
1,000 js X
2,000 39.96% B3
1,000 dec ecx
1,000 jne X ↑ B2
1 0.02% B4
1 call X <leaf>
2 0.04% B5
1 xor eax, eax
1 ret"
}

@test "diff --asm shows what was added and removed, whatever the registers and the blocks" {
    build old 'add rax, 7; imul rax, rax'
    build new 'add rdx, 7; cmp rdx, rdx; jne 2f; mov r8, [rsp]' esi
    assert_equal "$(changes old.out new.out | sed 's/0x[0-9a-f]*/X/' | sort)" "new 1000 cmp rdx, rdx
new 1000 jne X
new 1000 mov r8, qword ptr [rsp]
removed -1000 imul rax, rax"
    irgrind diff --function=main --asm --format=json old.out new.out |
        jq -e '.total.delta == 2000 and ([.functions[0].blocks[].delta] | add) == 2000'
    run -0 irgrind diff --function=main --asm old.out new.out
    assert_contains "$output" "+ cmp rdx, rdx"
    assert_contains "$output" "- imul rax, rax"
}

@test "code is never taken from a program that may have changed" {
    build old 'add rax, 7'
    cp old.out first.out
    build old 'sub rax, 7; nop'
    run -2 irgrind annotate --asm=main first.out
    assert_contains "$output" "old has been rebuilt or removed since"
    run -2 irgrind diff --function=main --asm first.out old.out
    assert_contains "$output" "first.out does not hold the code of main"
    cat first.out old.out >both.out
    run -2 irgrind annotate --asm=main both.out
    assert_contains "$output" "several builds"
    build anonymous 'add rax, 7' ecx -Wl,--build-id=none
    run -2 irgrind annotate --asm=main anonymous.out
    assert_contains "$output" "has no build id"

    echo 'benchmarks: [{name: b, command: ./anonymous}]' >irgrind.yml
    irgrind bench -o results >/dev/null
    rm anonymous app.s
    run -0 irgrind annotate --asm=main results/profiles/b.callgrind
    assert_contains "$output" "  add rax, 7"
    assert_contains "$output" "app.s:6: 1: add rax, 7"
}

@test "--asm says what it needs" {
    build app nop
    run -2 irgrind annotate --asm=mai app.out
    assert_contains "$output" "no function that ran matches 'mai'"
    run -2 irgrind diff --asm app.out app.out
    assert_contains "$output" "--asm needs --function"
    grep -v '^#:block' app.out >bare.out
    run -2 irgrind annotate --asm=main bare.out
    assert_contains "$output" "bare.out has no basic blocks"
    sed 's/amd64-linux/s390x-linux/' app.out >other.out
    run -2 irgrind annotate --asm=main other.out
    assert_contains "$output" "neither x86-64 nor arm64"
    sed 's/^totals:/#:code 1 0x10 1 1 0 9g\n&/' app.out >broken.out
    run -2 irgrind annotate --asm=main broken.out
    assert_contains "$output" malformed
}

# arm64_profile INSTRUCTION...: a loop of those, `subs` and `b.ne`, run 10 times, and then `ret`.
arm64_profile() {
    local words count=$(($# + 2))
    printf '%s\n' 1: "$@" 'subs x0, x0, #1' 'b.ne 1b' ret |
        clang --target=aarch64-linux-gnu -c -x assembler -o loop.o -
    words=$(readelf -x .text loop.o | sed -nE 's/^  0x[0-9a-f]{8} (.{35}).*/\1/p' | xargs)
    printf '%s\n' 'events: Ir' ob=app fl=a.c fn=main "0 $((10 * count + 1))" '#:irgrind 2' \
        '#:valgrind 3.19.0 arm64-linux' '#:object 1 - app' '#:file 1 a.c' '#:function 1 1 1 main' \
        "#:block 1 0x1000 $((4 * count)) 10 $((10 * count)) 1 0 $(printf '4%.0s' $(seq "$count"))" \
        "#:block 1 $((0x1000 + 4 * count)) 4 1 1 1 0 4" "#:code 1 0x1000 1 0 0 $words" \
        "totals: $((10 * count + 1))"
}

@test "arm64 is disassembled and compared" {
    needs clang
    arm64_profile 'ldr x1, [sp, #8]' 'cbz x1, 1b' >old.out
    arm64_profile 'ldr x2, [sp, #16]' 'mul x2, x2, x3' 'cbz x2, 1b' >new.out
    assert_equal "$(irgrind annotate --asm=main old.out | plain)" "40 97.56% B1, from B1
10 ldr x1, [sp, #8]
10 cbz x1, #X ↑ B1
10 subs x0, x0, #1
10 b.ne #X ↑ B1
1 2.44% B2
1 ret"
    assert_equal "$(changes old.out new.out)" "new 10 mul x2, x2, x3"
}
