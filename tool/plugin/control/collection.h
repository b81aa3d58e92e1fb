/* Switches collection and instrumentation, for triggers, client requests and monitor commands. */
#ifndef IRGRIND_PLUGIN_CONTROL_COLLECTION_H
#define IRGRIND_PLUGIN_CONTROL_COLLECTION_H

#include "count/threads.h"

/* Makes a change to thread->collection take effect, in the counters and in the call stack. */
void collection_apply(Thread *thread);

/* Flips callgrind's collection switch. */
void collection_toggle(Thread *thread);

/* Starts or stops a region, whatever the state was. */
void collection_set_region(Thread *thread, Bool started);

/* Opens or closes the thread's interval, and with it that of the threads that have none. */
void collection_set_interval(Thread *thread, Interval interval);

/* Switches instrumentation for all threads, keeping the costs and discarding the call stacks. Only
 * for client requests and monitor commands. */
void collection_set_instrumenting(Bool on);

#endif
