/* More code than the smallest translation cache holds, run three times. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)
        .rept 3
        bl sprawl
        .endr
        mov x8, 93
        mov w0, 0
        svc 0
END(_start)

FUNCTION(sprawl)
        mov x19, x30
        .rept 60000
        bl leaf
        .endr
        ret x19
END(sprawl)

FUNCTION(leaf)
        ret
END(leaf)

        .section .note.GNU-stack, "", %progbits
