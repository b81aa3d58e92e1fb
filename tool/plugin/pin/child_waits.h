/* The calls that wait for a child. Waiting for the one child there is, or for a chosen one, ends
 * the same way every time. */
#ifndef IRGRIND_PLUGIN_PIN_CHILD_WAITS_H
#define IRGRIND_PLUGIN_PIN_CHILD_WAITS_H

#include "pin/pin_state.h"

/* Takes over the children from before exec, if any. */
void children_start(const PinState *inherited);

/* How many children have been forked and not yet reaped. */
UInt children_unreaped(void);

/* Counts the child that is about to be forked. */
void children_before_fork(void);

/* Call in a forked child, which has none. */
void children_in_forked_child(void);

/* Whether the call is one that blocks until a child ends or stops. */
Bool children_call_blocks(const Syscall *call);

/* Follows a successful call: notes a race, and moves the clock on to when the child ended. */
void children_after_call(const Syscall *call, Word result);

#endif
