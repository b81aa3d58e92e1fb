/* What the plugin knows of the functions of Go's runtime, and of its table of functions. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_GO_SYMBOLS_H
#define IRGRIND_PLUGIN_SYMBOLS_GO_SYMBOLS_H

#include "symbols/elf_file.h"

/* What a function does to goroutines. */
typedef enum {
    GO_NO_ROLE,
    GO_CREATES,      /* returns a new one */
    GO_RESUMES,      /* jumps to one */
    GO_STOPS,        /* calls the scheduler, on the thread's own stack */
    GO_STARTS_THREAD /* runs first in each of the runtime's threads */
} GoRole;

/* The role of the function with that name in a Go program. */
GoRole go_role_of(const HChar *name);

/* The name and bounds of the function around `offset`, or NULL, from the table that the runtime
 * needs for its stack traces and that stripping therefore leaves. The object must be mapped. */
const HChar *go_find_function(const Elf *elf, Addr bias, Addr offset, Span *function);

#endif
