/* The switches that options, client requests and monitor commands work. */
#ifndef IRGRIND_PLUGIN_CONTROL_COLLECTION_H
#define IRGRIND_PLUGIN_CONTROL_COLLECTION_H

#include "count/threads.h"

/* Flips callgrind's collection switch. */
void collection_toggle(Thread *thread);

/* Starts or stops a region, whatever the state was. */
void collection_set_region(Thread *thread, Bool started);

/* Switches instrumentation for all threads, keeping the costs and forgetting the call stacks. Only
 * for client requests and monitor commands. */
void collection_set_instrumenting(Bool on);

/* Runs the function's triggers, just before its outermost activation opens. */
void triggers_enter(Thread *thread, const Function *function);

/* Undoes them after it closed. `returned` is False if it was only forgotten. */
void triggers_leave(Thread *thread, const Function *function, Bool returned);

#endif
