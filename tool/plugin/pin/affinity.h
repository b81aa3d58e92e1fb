/* The cpu lever's system calls: the program sees --cpus processors, whatever the host has. */
#ifndef IRGRIND_PLUGIN_PIN_AFFINITY_H
#define IRGRIND_PLUGIN_PIN_AFFINITY_H

#include "pin/task.h"

/* The set of all the program's CPUs. */
CpuSet affinity_all_cpus(void);

/* The CPU that the task is told it runs on: the lowest of its set. */
UInt affinity_current_cpu(const Task *task);

/* Emulates the calls that get or set the CPUs of one of our threads. */
void affinity_before_call(Task *task);

#endif
