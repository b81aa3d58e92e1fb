/* Counts that can be worked out on paper. The comments say how often each instruction runs. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

        .text
FUNCTION(_start)                /* each once: 13 */
        mov $10, %edi
        call countdown
        mov $5, %edi
        call countdown
        call middle
        mov $3, %edi
        call tail
        mov $4, %edi
        call recurse
        call branches
        mov $60, %eax
        xor %edi, %edi
        syscall
END(_start)

/* A loop back to the first instruction is no call. 2n + 1 for n. */
FUNCTION(countdown)
        dec %edi
        jnz countdown
        ret
END(countdown)

/* The loop jumps into the middle of what VEX takes for one block. */
FUNCTION(middle)
        mov $7, %ecx            /* 1 */
        xor %eax, %eax          /* 1 */
1:      add %ecx, %eax          /* 7 */
        dec %ecx                /* 7 */
        jnz 1b                  /* 7 */
        ret                     /* 1 */
END(middle)

FUNCTION(tail)
        inc %edi                /* 1 */
        jmp countdown           /* 1, and countdown(4) = 9 */
END(tail)

FUNCTION(recurse)
        test %edi, %edi         /* 5 */
        jz 1f                   /* 5 */
        dec %edi                /* 4 */
        call recurse            /* 4 */
1:      ret                     /* 5 */
END(recurse)

/* Two branches with one target, which VEX would merge if it were allowed to. */
FUNCTION(branches)
        mov $100, %ecx          /* 1 */
1:      test $1, %ecx           /* 100 */
        jz 2f                   /* 100 */
        test $2, %ecx           /* 50 */
        jz 2f                   /* 50 */
        nop                     /* 25 */
2:      dec %ecx                /* 100 */
        jnz 1b                  /* 100 */
        ret                     /* 1 */
END(branches)

/* Valgrind 3.19 reads lines only from files that have data. */
        .data
        .byte 0

        .section .note.GNU-stack, "", @progbits
