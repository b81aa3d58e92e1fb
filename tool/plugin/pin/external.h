/* The system calls that depend on events outside this process. They run as they would without us,
 * and the profile says why its count may not repeat. */
#ifndef IRGRIND_PLUGIN_PIN_EXTERNAL_H
#define IRGRIND_PLUGIN_PIN_EXTERNAL_H

#include "pin/task.h"

/* Marks a new call as `external` if it is, and notes when it began if that will matter. */
void external_before_call(SyscallState *call);

/* Notes why the result may differ next time, and accounts for the time that the call waited. */
void external_after_call(const SyscallState *call, Word result);

#endif
