/* The two requests that PyTorch's Timer makes, as a library for Python. */
#include <valgrind/callgrind.h>

void toggle(void)
{
    CALLGRIND_TOGGLE_COLLECT;
}

void toggle_and_dump(void)
{
    CALLGRIND_TOGGLE_COLLECT;
    CALLGRIND_DUMP_STATS;
}
