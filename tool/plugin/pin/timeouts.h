/* Where each system call keeps its timeout, and what that means on the program's clock. */
#ifndef IRGRIND_PLUGIN_PIN_TIMEOUTS_H
#define IRGRIND_PLUGIN_PIN_TIMEOUTS_H

#include "pin/task.h"

/* The program's timespec or timeval in nanoseconds, at most 292 years. NEVER if it is not valid. */
ULong timeouts_read(Addr address, TimeFormat format);

/* Stores nanoseconds there. */
void timeouts_write(Addr address, TimeFormat format, ULong time);

/* The timeout of a call that begins now. */
Timeout timeouts_of(const Syscall *call, const Task *task);

/* Moves an absolute timeout to the kernel's clock, for this attempt. */
void timeouts_translate(SyscallState *call);

/* Makes this attempt of a call with a relative timeout return at once. */
void timeouts_expire(SyscallState *call);

/* Lets the time pass that the call waited, and tells the program how much was left. */
void timeouts_after_call(const SyscallState *call, Word result);

#endif
