/* The program's system calls, by calling context. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_SYSCALL_COUNTS_H
#define IRGRIND_PLUGIN_CALLSTACK_SYSCALL_COUNTS_H

#include "count/threads.h"

typedef struct SyscallCount {
    const Node *node;
    UWord number;
    ULong count;
} SyscallCount;

/* Counts a call that the thread is about to make, if it is collecting and --syscalls is on. */
void syscall_counts_add(Thread *thread, UWord number);

/* Zeroes the thread's counts, and empties its list of them. */
void syscall_counts_reset(Thread *thread);

#endif
