/* Calls of each shape that callgrind's options act on: nested, repeated, recursive and through the
 * PLT, with a conditional jump. Build without optimisation. */
#include <stdlib.h>

static int leaf(int n)
{
    return n % 3 ? n : atoi("7"); /* NOLINT(cert-err34-c) */
}

static int middle(int n)
{
    return leaf(n) + leaf(n + 1);
}

static int recurse(int depth)
{
    return depth ? recurse(depth - 1) + leaf(depth) : 0;
}

static int region(void)
{
    return middle(2) + recurse(4) + middle(3) + leaf(1);
}

int main(void)
{
    return region() == 0;
}
