/* The scopes that a program names with IRGRIND_SCOPE_BEGIN. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_SCOPES_H
#define IRGRIND_PLUGIN_CALLSTACK_SCOPES_H

#include "count/threads.h"

/* Opens a scope inside the thread's current one. Only for client requests. */
void scopes_begin(Thread *thread, const HChar *name);

/* Closes the innermost scope, or warns that there is none. */
void scopes_end(Thread *thread);

/* Charges the cost of the innermost scope so far. */
void scopes_flush(Thread *thread);

/* Closes all the scopes of a thread that is ending, and warns if there were any. */
void scopes_finish(Thread *thread);

#endif
