/* Usage: x87 N. A loop that passes between x87 code and other code N times. */
#include <stdlib.h>

__attribute__((noinline)) static long next(long seed)
{
    return seed % 2 ? seed * 3 + 1 : seed / 2 + 7;
}

int main(int argc, char **argv)
{
    long double sum = 0;
    long seed = 27;
    for (long n = argc > 1 ? strtol(argv[1], NULL, 10) : 0; n > 0; n--) {
        seed = next(seed) & 0xffff;
        sum += (long double)seed / 3;
    }
    return sum < 0;
}
