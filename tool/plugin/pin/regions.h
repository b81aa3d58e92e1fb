/* Keeps what ran before a counted region from reaching into it through the clock or the order of
 * threads. */
#ifndef IRGRIND_PLUGIN_PIN_REGIONS_H
#define IRGRIND_PLUGIN_PIN_REGIONS_H

#include "pin/task.h"

/* Call when the task's thread may have begun or ceased to collect, or has ended. */
void regions_update(Task *task, Bool is_counted);

/* Call when the task has had the costs zeroed. */
void regions_after_zero(Task *task);

/* Forgets all threads but `self`. */
void regions_in_forked_child(Task *self);

#endif
