/* Functions whose costs can be read off the source, some of them inlined. */
#define NOPS(count) __asm__ volatile(".rept " #count "\nnop\n.endr")
#define INLINED static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))

static CALLED void leaf(void)
{
    NOPS(99);
}

INLINED void inner(void)
{
    NOPS(1000);
}

INLINED void outer(void)
{
    NOPS(200);
    inner();
    leaf();
}

INLINED void thrice(void)
{
    leaf();
    leaf();
    leaf();
}

static CALLED void work(void)
{
    outer();
    thrice();
    NOPS(30);
}

int main(int argc, char **argv)
{
    (void)argv;
    work();
    return argc - 1;
}
