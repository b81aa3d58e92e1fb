/* The loader lever. glibc's loader gets the machine's /etc/ld.so.cache less the libraries that the
 * process has not asked for. It finds the same files, at a cost that no other library changes. */
#ifndef IRGRIND_PLUGIN_PIN_LOADER_CACHE_H
#define IRGRIND_PLUGIN_PIN_LOADER_CACHE_H

#include "pin/task.h"

/* If the loader is mapping its cache, gives it empty memory instead. */
void loader_cache_before_call(SyscallState *call);

/* Follows a successful call of the loader's on its cache, or one that maps a library. */
void loader_cache_after_call(const Task *task, Word result);

#endif
