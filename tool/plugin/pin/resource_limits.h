/* The limits lever. The program is told the same resource limits on every machine, and may change
 * them as if they were real. What it sets is enforced as far as the real ones allow. */
#ifndef IRGRIND_PLUGIN_PIN_RESOURCE_LIMITS_H
#define IRGRIND_PLUGIN_PIN_RESOURCE_LIMITS_H

#include "pin/pin_state.h"

/* Starts with the fixed limits, or with those from before exec. */
void limits_start(const PinState *inherited);

/* Stores them. */
void limits_save(PinState *state);

/* Refuses a call that sets a limit too high, or fits it to the real limit for this attempt. */
void limits_before_call(SyscallState *call);

/* Gives the program back what limits_before_call changed in its memory. */
void limits_end_attempt(SyscallState *call);

/* Follows any call, and replaces the limits that it reported. */
void limits_after_call(const SyscallState *call, Word result);

/* Writes them as /proc/self/limits has them. */
void limits_write(Int fd);

#endif
