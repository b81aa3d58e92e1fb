/* Functions whose cost is known on paper, and a main that picks a scenario by name. */
#ifndef SPIN_H
#define SPIN_H

#include <string.h>

#ifdef __aarch64__
#define PER_ARCH(amd64, arm64) arm64
#else
#define PER_ARCH(amd64, arm64) amd64
#endif

/* Defines a function in assembly, given its instructions for each processor. */
#define ASSEMBLY(name, amd64, arm64)                                                     \
    __asm__(".pushsection .text\n.p2align " PER_ARCH(                                    \
        "0", "2") "\n.globl " #name "\n.type " #name ",%function\n" #name                \
                  ": .cfi_startproc\n" PER_ARCH(amd64, arm64) "\n.cfi_endproc\n"         \
                                                              ".size " #name ",.-" #name \
                                                              "\n.popsection")

/* Defines void name(long n), which executes 2n + 1 instructions. */
#define SPINNER(name)                                                                      \
    ASSEMBLY(name, "dec %rdi; jnz " #name "; ret", "subs x0, x0, 1; b.ne " #name "; ret"); \
    void name(long n) __asm__(#name)

/* The bytes of such a function, and of one that executes 4 instructions. */
#ifdef __aarch64__
static const unsigned spinner_code[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0};
static const unsigned nop_code[] = {0xd503201f, 0xd503201f, 0xd503201f, 0xd65f03c0};
#else
static const unsigned char spinner_code[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
static const unsigned char nop_code[] = {0x90, 0x90, 0x90, 0xc3};
#endif

/* Copies code as a compiler at run time must, and returns `to`. */
static __inline__ void *install_code(void *to, const void *code, size_t size)
{
    memcpy(to, code, size);
    __builtin___clear_cache((char *)to, (char *)to + size);
    return to;
}

/* In main: runs the function and ends, if the first argument is its name. */
#define SCENARIO(function)                         \
    if (argc > 1 && !strcmp(argv[1], #function)) { \
        function();                                \
        return 0;                                  \
    }

#endif
