/* The totals that callgrind and cachegrind print at exit, and that harnesses parse. */
#ifndef IRGRIND_PLUGIN_OUTPUT_LOG_SUMMARY_H
#define IRGRIND_PLUGIN_OUTPUT_LOG_SUMMARY_H

#include "count/events.h"

/* Prints them to Valgrind's log. */
void log_summary_print(ULong instructions, const ULong *vector);

#endif
