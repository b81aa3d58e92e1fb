#include "pin/heap_offset.h"

#include "options/options.h"
#include "pin/entropy.h"

/* Tables of up to so many slots then see each remainder of an address. */
enum { STEPS = 4096, BLOCK_ALIGNMENT = 16 };

static ULong steps_for(ULong purpose)
{
    return options.seed ? entropy_mix(entropy_mix((ULong)options.seed) + purpose) % STEPS : 0;
}

void heap_offset_before_call(SyscallState *call)
{
    static Bool has_moved;
    const UWord *const args = call->requested.args;
    if (has_moved || call->requested.number != __NR_mmap || args[0] ||
        !(args[3] & VKI_MAP_ANONYMOUS))
        return;
    has_moved = True;
    call->issued.args[1] += steps_for(__NR_mmap) * VKI_PAGE_SIZE;
}

Word heap_offset_after_call(const Syscall *call, Word result)
{
    static Word start;
    if (call->number != __NR_brk)
        return result;
    start = start ? start : result;
    return result == start ? start + (Word)steps_for(__NR_brk) * BLOCK_ALIGNMENT : result;
}
