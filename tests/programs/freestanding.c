/* Chains of && and ||, a jump table and recursion, without libc, so that it can be stepped. */
#define KEEP __attribute__((noinline))

static volatile unsigned sink = 1; /* under qemu-user, Valgrind cannot load a file without data */

KEEP static void chains(unsigned n)
{
    if ((n % 3 == 0 && n % 5 != 0 && n > 20) || n == 7 || (n & 12) == 4)
        sink += n;
    if (n < 10 || n > 190 || (n & 1 && n & 8))
        sink ^= n;
}

KEEP static void table(unsigned n)
{
    switch (n % 7) {
    case 0:
        sink += 3;
        break;
    case 1:
        sink *= 5;
        break;
    case 2:
        chains(sink & 255);
        break;
    case 3:
        sink >>= 1;
        break;
    case 4:
        sink |= 64;
        break;
    case 5:
        sink = ~sink;
        break;
    default:
        sink--;
    }
}

KEEP static unsigned ackermann(unsigned m, unsigned n)
{
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

void begin(void);

void begin(void)
{
    for (unsigned n = 0; n < 200; n++) {
        chains(n);
        table(n);
    }
    sink = ackermann(2, 9);
#if defined(__x86_64__)
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
#else
    __asm__ volatile("mov x8, 93; mov x0, 0; svc 0");
#endif
}
