/* Counts that can be worked out on paper. The comments say how often each instruction runs. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)                /* each once: 13 */
        mov w0, 10
        bl countdown
        mov w0, 5
        bl countdown
        bl middle
        mov w0, 3
        bl tail
        mov w0, 4
        bl recurse
        bl branches
        mov x8, 93
        mov w0, 0
        svc 0
END(_start)

/* A loop back to the first instruction is no call. 2n + 1 for n. */
FUNCTION(countdown)
        subs w0, w0, 1
        b.ne countdown
        ret
END(countdown)

/* The loop jumps into the middle of what VEX takes for one block. */
FUNCTION(middle)
        mov w1, 7               /* 1 */
        mov w0, 0               /* 1 */
1:      add w0, w0, w1          /* 7 */
        sub w1, w1, 1           /* 7 */
        cbnz w1, 1b             /* 7 */
        ret                     /* 1 */
END(middle)

FUNCTION(tail)
        add w0, w0, 1           /* 1 */
        b countdown             /* 1, and countdown(4) = 9 */
END(tail)

FUNCTION(recurse)
        cbz w0, 1f              /* 5 */
        str x30, [sp, -16]!     /* 4 */
        sub w0, w0, 1           /* 4 */
        bl recurse              /* 4 */
        ldr x30, [sp], 16       /* 4 */
1:      ret                     /* 5 */
END(recurse)

/* Two branches with one target, which VEX would merge if it were allowed to. */
FUNCTION(branches)
        mov w1, 100             /* 1 */
1:      tst w1, 1               /* 100 */
        b.eq 2f                 /* 100 */
        tst w1, 2               /* 50 */
        b.eq 2f                 /* 50 */
        nop                     /* 25 */
2:      subs w1, w1, 1          /* 100 */
        b.ne 1b                 /* 100 */
        ret                     /* 1 */
END(branches)

/* Valgrind 3.19 reads lines only from files that have data. */
        .data
        .byte 0

        .section .note.GNU-stack, "", %progbits
