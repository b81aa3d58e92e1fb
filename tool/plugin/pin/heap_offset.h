/* Under the stack lever, each seed but 0 also moves the heap, for programs that hash addresses. */
#ifndef IRGRIND_PLUGIN_PIN_HEAP_OFFSET_H
#define IRGRIND_PLUGIN_PIN_HEAP_OFFSET_H

#include "pin/task.h"

/* Lengthens the first anonymous mapping by whole pages, which moves all later ones. */
void heap_offset_before_call(SyscallState *call);

/* Returns the result that the program gets: its break starts higher than it is. */
Word heap_offset_after_call(const Syscall *call, Word result);

#endif
