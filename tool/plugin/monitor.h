/* Callgrind's monitor commands, which come through vgdb. */
#ifndef IRGRIND_PLUGIN_MONITOR_H
#define IRGRIND_PLUGIN_MONITOR_H

#include "common.h"

/* Runs one command line. False if the command is not ours. */
Bool monitor_run(ThreadId tid, const HChar *line);

#endif
