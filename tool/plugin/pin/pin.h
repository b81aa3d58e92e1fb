/* The levers of --deterministic, as the rest of the plugin sees them. docs/determinism.md says what
 * each one promises. */
#ifndef IRGRIND_PLUGIN_PIN_PIN_H
#define IRGRIND_PLUGIN_PIN_PIN_H

#include "count/threads.h"
#include "pin/pin_state.h"

/* These are called with or without levers. */

/* Call once the options are final, with the state before exec or NULL. */
void pin_start(const PinState *inherited);

/* The state for the program that the running thread is about to exec. */
PinState pin_state(void);

/* Call in the parent, before it forks. */
void pin_before_fork(void);

/* Call in the child, whose only thread is `self`. */
void pin_in_forked_child(Thread *self);

/* Call before the last part is written, at exit or exec. */
void pin_before_exit_or_exec(void);

/* Makes the thread's task. `parent` is NULL for the first thread. */
void pin_thread_created(const Thread *parent, Thread *thread);

/* Call when the thread may have begun or ceased to collect. */
void pin_after_collection_change(const Thread *thread);

/* Call when the running thread has had the costs zeroed. */
void pin_after_zero(const Thread *thread);

/* Call before the thread is marked as ended. */
void pin_thread_exit(Thread *thread);

/* These need a lever to be in force. */

/* Call before thread_resume. Sets the thread's deadline. */
void pin_before_resume(Thread *thread);

/* Call last when the thread has left generated code: other threads may run before this returns. */
void pin_after_pause(Thread *thread);

#endif
