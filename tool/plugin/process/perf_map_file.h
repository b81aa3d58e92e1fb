/* Takes what the program writes to /tmp/perf-PID.map, which never reaches the file system. */
#ifndef IRGRIND_PLUGIN_PROCESS_PERF_MAP_FILE_H
#define IRGRIND_PLUGIN_PROCESS_PERF_MAP_FILE_H

#include "util/arch.h"

/* Call before each system call, ahead of whatever looks at its path. */
void perf_map_before_syscall(const Syscall *call);

/* Call after it, with its result or minus the errno. */
void perf_map_after_syscall(const Syscall *call, Word result);

#endif
