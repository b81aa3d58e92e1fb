/* Writes the `#:` lines of a part, which docs/profile-format.md describes. */
#ifndef IRGRIND_PLUGIN_OUTPUT_EXTENSION_WRITER_H
#define IRGRIND_PLUGIN_OUTPUT_EXTENSION_WRITER_H

#include "count/counters.h"

/* Writes to the open output. `snapshot` is what `set` held; its threads must be settled. */
void extension_write(const CounterSet *set, const Snapshot *snapshot, Bool is_last_part);

#endif
