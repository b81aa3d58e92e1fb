/* Writes the functions of a part in the callgrind format. */
#ifndef IRGRIND_PLUGIN_OUTPUT_CALLGRIND_WRITER_H
#define IRGRIND_PLUGIN_OUTPUT_CALLGRIND_WRITER_H

#include "count/counters.h"

/* Writes to the open output. */
void callgrind_write_functions(const Snapshot *snapshot);

#endif
