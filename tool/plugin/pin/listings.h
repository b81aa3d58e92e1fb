/* The listings lever: a folder's entries come in one order on every file system. */
#ifndef IRGRIND_PLUGIN_PIN_LISTINGS_H
#define IRGRIND_PLUGIN_PIN_LISTINGS_H

#include "pin/task.h"

/* Keeps a call that lists a folder from the kernel. */
void listings_before_call(SyscallState *call);

/* Follows any call, and does the work of one that was kept back. Returns the program's result. */
Word listings_after_call(const SyscallState *call, Word result);

#endif
