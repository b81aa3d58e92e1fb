/* Callgrind's monitor commands, which come through vgdb. */
#ifndef IRGRIND_PLUGIN_CONTROL_MONITOR_COMMANDS_H
#define IRGRIND_PLUGIN_CONTROL_MONITOR_COMMANDS_H

#include "util/common.h"

/* Runs one command line. False if the command is not ours. */
Bool monitor_run(ThreadId tid, const HChar *line);

#endif
