/* More code than the smallest translation cache holds, run three times. */
        .text
        .globl _start
        .type _start, @function
_start: .rept 3
        call sprawl
        .endr
        mov $60, %eax
        xor %edi, %edi
        syscall
        .size _start, . - _start

        .type sprawl, @function
sprawl: .rept 60000
        call leaf
        .endr
        ret
        .size sprawl, . - sprawl

        .type leaf, @function
leaf:   ret
        .size leaf, . - leaf

        .section .note.GNU-stack, "", @progbits
