/* Prints what it can see of the processor. */
#include <stdio.h>
#include <sys/auxv.h>

#define PRINT_REGISTER(name)                              \
    do {                                                  \
        unsigned long value;                              \
        __asm__ volatile("mrs %0, " #name : "=r"(value)); \
        printf(#name " %lx\n", value);                    \
    } while (0)

int main(void)
{
    printf("hwcap %lx %lx\n", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
    PRINT_REGISTER(ctr_el0);
    PRINT_REGISTER(dczid_el0);
    PRINT_REGISTER(cntfrq_el0);
    return 0;
}
