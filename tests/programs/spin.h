/* Functions whose cost is known on paper, and a main that picks a scenario by name. */
#ifndef SPIN_H
#define SPIN_H

#include <string.h>

/* Defines void name(long n), which executes 2n + 1 instructions. */
#define SPINNER(name)                                                                 \
    __asm__(".pushsection .text\n.globl " #name "\n.type " #name ",@function\n" #name \
            ": .cfi_startproc\ndec %rdi\njnz " #name "\nret\n.cfi_endproc\n"          \
            ".size " #name ",.-" #name "\n.popsection");                              \
    void name(long n) __asm__(#name)

/* In main: runs the function and ends, if the first argument is its name. */
#define SCENARIO(function)                         \
    if (argc > 1 && !strcmp(argv[1], #function)) { \
        function();                                \
        return 0;                                  \
    }

#endif
