/* The counting that generated code does not do inline, and corrections to what it did. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_CHARGE_H
#define IRGRIND_PLUGIN_CALLSTACK_CHARGE_H

#include "count/threads.h"

/* Set by generated code: the run that ends in the current client request, if it was counted. */
extern Run *request_run;

/* A helper that counts a run whose counter depends on the call stack. Leaves the clock alone. */
void charge_run(Run *run, Long times);

/* A helper for --collect-jumps: counts an indirect jump, if it stays in its function. */
void charge_indirect_jump(const Site *site, Addr target);

/* The counter of an event at `offset` in `function`, which the thread is running. For skipped code
 * it is that of the call site. */
Run *charge_find_event(Thread *thread, Function *function, Addr offset, Event event);

/* Adds to such a counter, and to the thread's stack, if the thread is collecting. */
void charge_event(Thread *thread, Run *counter, ULong amount);

/* Counts `times` more executions of the run, or fewer if negative, and corrects the clock. */
void charge_correction(Thread *thread, Run *run, Long times);

/* Adds the surcharges for so many rounds of a run that is one repeating instruction. */
void charge_repeats(Thread *thread, const Run *run, Long times);

/* Counts the run's instructions before the one at the run-time address `stopped_at`, if it has one
 * there. */
void charge_partial_run(Thread *thread, const Run *run, Addr stopped_at);

#endif
