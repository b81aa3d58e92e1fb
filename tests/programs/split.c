/* Two callers reach one leaf through one shared function, at different costs. */
#include "irgrind.h"

/* Executes 2 * rounds + 1 instructions. */
void leaf(long rounds);

__asm__(".text\n.globl leaf\n.type leaf, %function\nleaf:\n"
#ifdef __aarch64__
        "1: subs x0, x0, 1\n b.ne 1b\n ret\n"
#else
        "1: dec %rdi\n jnz 1b\n ret\n"
#endif
        ".size leaf, . - leaf\n");

static void shared(long rounds)
{
    leaf(rounds);
}

static void cheap(void)
{
    for (int i = 0; i < 30; i++)
        shared(100);
}

static void dear(void)
{
    shared(500000);
}

static inline __attribute__((always_inline)) void wrapper(void)
{
    leaf(70000);
}

int main(void)
{
    cheap();
    IRGRIND_SCOPE_BEGIN("phase");
    dear();
    IRGRIND_SCOPE_END;
    wrapper();
    return 0;
}
