/* The system calls that read or set the time. The kernel still checks their arguments. */
#ifndef IRGRIND_PLUGIN_PIN_TIME_CALLS_H
#define IRGRIND_PLUGIN_PIN_TIME_CALLS_H

#include "pin/task.h"

/* Refuses a call that sets the host's clock: the program would set it to its own, false time. */
void time_calls_before_call(SyscallState *call);

/* Puts the program's own time into what a successful call returned. Returns the new result. */
Word time_calls_after_call(const Task *task, Word result);

/* Fills in the program's struct rusage, if `address` is one. */
void time_calls_report_usage(Addr address, ULong cpu_time);

#endif
