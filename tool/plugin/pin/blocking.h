/* Decides how each system call of a multithreaded process waits: in the scheduler, or in the kernel
 * after passing the token on. Any other call keeps the token, for a limited time. */
#ifndef IRGRIND_PLUGIN_PIN_BLOCKING_H
#define IRGRIND_PLUGIN_PIN_BLOCKING_H

#include "pin/task.h"

/* Prepares the next attempt of the token holder's call. */
void blocking_before_call(Task *task);

/* Follows a successful call that concerns other threads. Returns the new result. */
Word blocking_after_call(Task *task, Word result);

#endif
