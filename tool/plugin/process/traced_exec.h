/* Which programs the core's options have it follow into. The core does not tell a tool. */
#ifndef IRGRIND_PLUGIN_PROCESS_TRACED_EXEC_H
#define IRGRIND_PLUGIN_PROCESS_TRACED_EXEC_H

#include "util/arch.h"

/* Whether --trace-children=yes holds. */
Bool traces_children(void);

/* Whether the options leave out `program`, spelt as `exec` names it. */
Bool exec_is_left_out(const Syscall *exec, const HChar *program);

/* That argument of `exec`; NULL for the one after the last. */
const HChar *exec_argument(const Syscall *exec, UInt index);

#endif
