/* Decides how each system call of a thread with rivals waits: in the scheduler, or in the kernel
 * with the token handed on. Any other call keeps the token, and the scheduler watches that it
 * returns. */
#ifndef IRGRIND_PLUGIN_PIN_BLOCKING_H
#define IRGRIND_PLUGIN_PIN_BLOCKING_H

#include "pin/task.h"

/* Prepares the next trip of the token holder's call. */
void blocking_before_call(Task *task);

/* Follows a successful call that concerns other threads. Returns the new result. */
Word blocking_after_call(Task *task, Word result);

#endif
