/* Reads, writes, branches and atomic instructions without the C library, so that every tool sees
 * the same addresses. Build it with -nostdlib -static. */
enum { SIDE = 512 };

typedef struct __attribute__((packed)) {
    char odd;
    long value;
} Unaligned;

static int matrix[SIDE][SIDE];
static Unaligned records[5000];
static unsigned long state = 1;

__attribute__((noinline)) static unsigned next(void)
{
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (unsigned)(state >> 40);
}

__attribute__((noinline)) static void by_rows(void)
{
    for (int row = 0; row < SIDE; row += 2)
        for (int column = 0; column < SIDE; column++)
            matrix[row][column] += row;
}

__attribute__((noinline)) static void by_columns(void)
{
    for (int column = 0; column < SIDE; column += 8)
        for (int row = 0; row < SIDE; row++)
            matrix[row][column] += row;
}

__attribute__((noinline)) static void across_lines(void)
{
    for (int i = 0; i < 300; i++)
        if (next() % 3)
            records[next() % 5000].value += records[next() % 5000].value;
}

#ifdef __aarch64__
#pragma GCC target("+lse") /* or it would call the compiler's library */
#endif
__attribute__((noinline)) static void atomically(void)
{
    __atomic_fetch_add(&matrix[next() % SIDE][0], 1, __ATOMIC_SEQ_CST);
}

// NOLINTNEXTLINE(misc-no-recursion)
__attribute__((noinline)) static void descend(int depth)
{
    static void (*const steps[])(void) = {across_lines, atomically};
    steps[next() % 2]();
    if (depth > 0)
        descend(depth - 1);
    state++;
}

__attribute__((noinline)) static void region(void)
{
    by_rows();
    descend(100);
    by_columns();
}

void start(void) __asm__("_start");

void start(void)
{
    by_columns();
    region();
#if defined(__x86_64__)
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
#else
    __asm__ volatile("mov x8, 93; mov x0, 0; svc 0");
#endif
}
