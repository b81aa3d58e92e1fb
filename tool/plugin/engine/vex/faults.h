/* Counts the instructions that ran before a fault in the middle of a run.
 *
 * That takes an exact program counter at each memory access and a note of the run under way, which
 * slow all code down. So generated code keeps them only once the program has a handler that could
 * survive a fault, or if the user asks Valgrind for precise registers. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_FAULTS_H
#define IRGRIND_PLUGIN_ENGINE_VEX_FAULTS_H

#include "count/threads.h"
#include "util/arch.h"

/* While faults are expected: the run that generated code has begun and not yet counted. */
extern Run *faults_open_run;

/* Whether generated code must keep faults_open_run. */
Bool faults_are_expected(void);

/* Starts to expect faults, and discards all generated code, if `call` installs such a handler. */
void faults_before_syscall(const Syscall *call);

/* If the thread has stopped inside a run, counts the instructions before the one that faulted. */
void faults_count_open_run(Thread *thread);

#endif
