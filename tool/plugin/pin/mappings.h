/* The program's address space: which of it is shared, and how /proc/self/maps shows it. */
#ifndef IRGRIND_PLUGIN_PIN_MAPPINGS_H
#define IRGRIND_PLUGIN_PIN_MAPPINGS_H

#include "util/arch.h"

/* Follows a successful call that mapped memory. */
void mappings_after_call(const Syscall *call, Word result);

/* Whether another process may see writes to that address. */
Bool mappings_is_shared(Addr address);

/* Notes the run as unpinned if the child will share memory that may be written. */
void mappings_before_fork(void);

/* Writes the maps file without Valgrind's own memory, and without the host's devices and inodes. */
void mappings_write(Int fd);

#endif
