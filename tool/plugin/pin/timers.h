/* The kernel's timers: alarms, interval timers and timerfds. They stay on real time. One that never
 * expires, such as a guard against hanging, does not disturb the program's clock. */
#ifndef IRGRIND_PLUGIN_PIN_TIMERS_H
#define IRGRIND_PLUGIN_PIN_TIMERS_H

#include "pin/task.h"

/* Makes an absolute expiry relative, since the kernel's clocks are not the program's. */
void timers_before_call(SyscallState *call);

/* Notes a timer that a successful call has set or removed, and puts the time that it had left on
 * the program's clock. Returns the new result. */
Word timers_after_call(const SyscallState *call, Word result);

/* Call in a forked child, which inherits none. */
void timers_in_forked_child(void);

#endif
