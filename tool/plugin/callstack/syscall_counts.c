#include "callstack/syscall_counts.h"

#include "callstack/calls.h"
#include "options/options.h"
#include "util/arch.h"

/* Natively these stay out of the kernel. Valgrind hides the vDSO, which answers them. */
static Bool is_in_vdso(UWord number)
{
#if defined(VGA_amd64)
    if (number == __NR_time || number == __NR_getcpu)
        return True;
#endif
    return number == __NR_clock_gettime || number == __NR_clock_getres ||
           number == __NR_gettimeofday;
}

void syscall_counts_add(Thread *thread, UWord number)
{
    static PairMap all;
    if (!options.syscalls || !thread->collected_mask || is_in_vdso(number))
        return;
    const Node *const node = calls_node(thread);
    /* When the allocator asks for memory is a matter of layout. */
    if (node->is_below_priced || function_is_priced(node->function))
        return;
    SyscallCount *calls = pairmap_find(&all, node, number);
    if (!calls) {
        calls = NEW(SyscallCount);
        *calls = (SyscallCount){node, number, 0};
        pairmap_add(&all, node, number, calls);
    }
    if (calls->count++ == 0)
        ARRAY_PUSH(&thread->syscalls, calls);
}

void syscall_counts_reset(Thread *thread)
{
    for (SizeT i = 0; i < thread->syscalls.count; i++)
        thread->syscalls.items[i]->count = 0;
    thread->syscalls.count = 0;
}
