/* Notices processes that may be watching each other through files or their locks. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_RACES_H
#define IRGRIND_PLUGIN_PIN_FILE_RACES_H

#include "util/arch.h"

/* Call in each program, once it knows its children. */
void file_races_start(void);

/* Call before a fork, when the child is not yet counted. */
void file_races_before_fork(void);

/* Follows any call, before a child that it reaped is counted. */
void file_races_after_call(const Syscall *call, Word result);

/* Call at exit or exec. */
void file_races_before_end(void);

#endif
