/* Python's cached bytecode holds its source's date, which the dates lever changes. So the program
 * reads there the date that it was shown, while the disk keeps the real one. A cache is then valid
 * exactly when it would be natively. */
#ifndef IRGRIND_PLUGIN_PIN_BYTECODE_H
#define IRGRIND_PLUGIN_PIN_BYTECODE_H

#include "pin/task.h"

/* Call when the task has been shown `shown` for a file that was last changed at `real`, both in
 * seconds. */
void bytecode_note_date(Task *task, Long real, Long shown);

/* Follows a successful call, which may have read or written the cache of that source. */
void bytecode_after_call(const Task *task, Word result);

#endif
