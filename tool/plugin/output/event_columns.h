/* The columns of costs, as callgrind or cachegrind has them, and what a header says of them. */
#ifndef IRGRIND_PLUGIN_OUTPUT_EVENT_COLUMNS_H
#define IRGRIND_PLUGIN_OUTPUT_EVENT_COLUMNS_H

#include "count/events.h"

/* Writes the `desc:` lines of the caches. */
void put_cache_descriptions(void);

/* Writes the `events:` line, and the `event:` lines before it. */
void put_event_names(void);

/* Writes Ir and then a vector, each number after a space. NULL stands for zeros. As callgrind
 * does, it leaves out those at the end. */
void put_costs(ULong instructions, const ULong *vector);

#endif
