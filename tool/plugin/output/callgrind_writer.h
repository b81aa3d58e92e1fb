/* Writes the functions of a part in the callgrind format. */
#ifndef IRGRIND_PLUGIN_OUTPUT_CALLGRIND_WRITER_H
#define IRGRIND_PLUGIN_OUTPUT_CALLGRIND_WRITER_H

#include "count/counters.h"

/* Writes every function of the snapshot to the open file. */
void callgrind_write_functions(const Snapshot *snapshot);

#endif
