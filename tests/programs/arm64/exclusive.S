/* A million additions by exclusive store, which is in another block than its load. None has a
 * reason to fail: 3 + 1000000 * 7 + 3 instructions. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)
        str xzr, [sp, -16]!
        ldr w3, =1000000
1:      ldaxr x0, [sp]
        add x0, x0, 1
        cbz x0, 2f
        stlxr w1, x0, [sp]
        cbnz w1, 1b
        cmp x0, x3
        b.ne 1b
2:      mov x8, 93
        mov w0, 0
        svc 0
END(_start)

        .section .note.GNU-stack, "", %progbits
