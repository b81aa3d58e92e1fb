/* A process's beginning and end, through fork and exec: every instruction goes into exactly one
 * file, and no process writes another's. */
#ifndef IRGRIND_PLUGIN_PROCESS_LIFECYCLE_H
#define IRGRIND_PLUGIN_PROCESS_LIFECYCLE_H

#include "count/threads.h"
#include "util/arch.h"

/* Opens the series of profiles, or exits with the reason. Call once the options are final. */
void process_start(void);

/* Call as the first thread first enters generated code. */
void process_before_first_instruction(const Thread *thread);

/* Whether the program that called exec did so inside a region. */
Bool process_starts_in_region(void);

/* Closes the frames and scopes of a thread that has ended. */
void process_end_thread(Thread *thread);

/* Writes the costs so far, if `call` is an exec that may succeed. */
void process_before_syscall(Thread *thread, const Syscall *call);

/* Carries on after an exec that failed. */
void process_after_syscall(void);

/* Writes the last part and the exit report. Ends with status 2 if a part could not be written. */
void process_finish(void);

#endif
