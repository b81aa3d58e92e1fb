/* The determinism levers, as the rest of the plugin sees them. */
#ifndef IRGRIND_PLUGIN_PIN_PIN_H
#define IRGRIND_PLUGIN_PIN_PIN_H

#include "threads.h"

/* What goes on across a traced exec. Only ULongs. */
typedef struct {
    ULong time;
} PinState;

/* These are called whether or not a lever is in force. */
void pin_start(const PinState *inherited);
PinState pin_state(void);
void pin_before_fork(void);
void pin_in_forked_child(Thread *thread);
void pin_before_leaving(void);
void pin_thread_created(const Thread *parent, Thread *thread);
void pin_thread_exit(Thread *thread);

/* These are called only if one is. */
void pin_before_resume(Thread *thread);
void pin_after_pause(Thread *thread);
void pin_before_signal(Thread *thread, Int signal);
void pin_before_syscall(Run *run);
void pin_after_syscall(Thread *thread, Word result);

#endif
