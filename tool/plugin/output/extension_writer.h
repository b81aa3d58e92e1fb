/* Writes the `#:` lines of a part, which docs/profile-format.md describes. */
#ifndef IRGRIND_PLUGIN_OUTPUT_EXTENSION_WRITER_H
#define IRGRIND_PLUGIN_OUTPUT_EXTENSION_WRITER_H

#include "count/counters.h"

/* Writes to the open file. `snapshot` is that of `set`, whose threads' stacks and scopes must have
 * been flushed. */
void extension_write(const CounterSet *set, const Snapshot *snapshot, Bool is_last_part);

#endif
