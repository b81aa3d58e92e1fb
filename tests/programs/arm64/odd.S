/* Control flow that compilers rarely emit. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)
        bl finds_itself
        bl retpoline
        bl falls
        bl long_run
        bl atomic
        mov x8, 93
        mov w0, 0
        svc 0
END(_start)

FUNCTION(finds_itself)
        mov x1, x30
        bl 1f
1:      mov x0, x30
        adr x2, 2f
        br x2
2:      ret x1
END(finds_itself)

FUNCTION(retpoline)
        adr x0, lands
        b 1f
        brk 0
1:      nop
        br x0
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

        .arch armv8.1-a
FUNCTION(atomic)
        ldaddal x0, x1, [sp]
        swpal x1, x0, [sp]
        casal x0, x1, [sp]
        ret
END(atomic)

        .section .note.GNU-stack, "", %progbits
