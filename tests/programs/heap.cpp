// Allocates in every way that is counted. `region` makes 12 allocations of 5,300 bytes in all, of
// which at most 4,000 are live at once.
#include <cstdlib>
#include <malloc.h>
#include <new>
#include <unistd.h>

namespace
{

void *volatile kept;

template <typename Block> Block *keep(Block *block)
{
    kept = block;
    return block;
}

} // namespace

extern "C" __attribute__((noinline)) void in_c()
{
    free(keep(malloc(100)));
    free(keep(calloc(20, 10)));
    free(keep(aligned_alloc(4, 100)));
    free(keep(memalign(64, 100)));
    void *block = nullptr;
    if (posix_memalign(&block, 64, 100) == 0)
        free(keep(block));
    free(keep(realloc(keep(realloc(keep<void>(nullptr), 100)), 200)));
}

extern "C" __attribute__((noinline)) void in_cpp()
{
    delete[] keep(new char[100]);
    operator delete(keep(operator new(172, std::nothrow)));
    operator delete (keep(operator new (128, std::align_val_t{64})), std::align_val_t{64});
}

extern "C" __attribute__((noinline)) void region(void *earlier)
{
    free(earlier);
    in_c();
    in_cpp();
    void *const first = keep(malloc(1000));
    free(keep(malloc(3000)));
    free(first);
}

int main(int argc, char **argv)
{
    const long times = argc > 1 ? strtol(argv[1], nullptr, 10) : 1;
    for (long i = 0; i < times; i++)
        region(keep(malloc(50000)));
    return getppid() < 0;
}
