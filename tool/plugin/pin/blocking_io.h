/* Reads and writes that may block. On a private descriptor the call is made non-blocking, and the
 * scheduler does the waiting. Polling first would not do: a pipe that poll calls full may still
 * take a short write. */
#ifndef IRGRIND_PLUGIN_PIN_BLOCKING_IO_H
#define IRGRIND_PLUGIN_PIN_BLOCKING_IO_H

#include "pin/task.h"

/* POLLIN for a call that reads or accepts, POLLOUT for one that writes, else 0. */
Short io_direction(const Syscall *call);

/* When a socket's own timeout ends a call that begins now, or NEVER. */
ULong io_deadline(const Syscall *call);

/* Prepares an attempt, or passes the token on if the call will wait for another process. */
void io_before_call(Task *task);

/* Makes the descriptor block again, if it was changed for this attempt. */
void io_end_attempt(SyscallState *call);

/* Takes the result of a prepared attempt. Returns the call's, or makes the call repeat. */
Word io_after_attempt(Task *task, Word result);

#endif
