/* Under LD_BIND_NOW, a library with a symbol that is missing but never called cannot be opened. A
 * program may then do without it, and do other work than natively. The sign is code that is mapped
 * and unmapped without having run, since a library that opens runs its initialiser. */
#ifndef IRGRIND_PLUGIN_PIN_DROPPED_LIBRARIES_H
#define IRGRIND_PLUGIN_PIN_DROPPED_LIBRARIES_H

#include "util/arch.h"

/* Call after each call that succeeded. */
void dropped_libraries_after_call(const Syscall *call, Word result);

/* Call before a call that may unmap code. Notes such a library as a reason to doubt the count. */
void dropped_libraries_before_call(const Syscall *call);

#endif
