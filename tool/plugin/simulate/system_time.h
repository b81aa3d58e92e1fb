/* --collect-systime: how many system calls there are, and how long they really take. */
#ifndef IRGRIND_PLUGIN_SIMULATE_SYSTEM_TIME_H
#define IRGRIND_PLUGIN_SIMULATE_SYSTEM_TIME_H

#include "count/threads.h"

/* Call as the core begins a call for the thread. */
void system_time_before_call(Thread *thread);

/* Call when it has ended that, and the levers have decided whether to make another attempt. */
void system_time_after_call(Thread *thread);

#endif
