/* Control flow that compilers rarely emit. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)
        call finds_itself
        call retpoline
        call falls
        call long_run
        call atomic
#ifdef REP
        call fill
#endif
        mov $60, %eax
        xor %edi, %edi
        syscall
END(_start)

FUNCTION(finds_itself)
        call 1f
1:      pop %rax
        lea 2f(%rip), %rax
        push %rax
        ret
2:      ret
END(finds_itself)

FUNCTION(retpoline)
        lea lands(%rip), %rax
        call 1f
        ud2
1:      mov %rax, (%rsp)
        ret
END(retpoline)

FUNCTION(falls)
        nop
        nop
END(falls)
FUNCTION(lands)
        nop
        ret
END(lands)

FUNCTION(long_run)
        .rept 300
        nop
        .endr
        ret
END(long_run)

FUNCTION(atomic)
        lock incq -8(%rsp)
        xchg %rax, -8(%rsp)
        lock cmpxchg %rax, -8(%rsp)
        ret
END(atomic)

/* A rep counts once per byte, and once more when the count has run out: 3 + 11 + 1. */
FUNCTION(fill)
        lea -64(%rsp), %rdi
        mov $10, %ecx
        xor %eax, %eax
        rep stosb
        ret
END(fill)

        .section .note.GNU-stack, "", @progbits
