/* What the levers carry across a traced exec. */
#ifndef IRGRIND_PLUGIN_PIN_PIN_STATE_H
#define IRGRIND_PLUGIN_PIN_PIN_STATE_H

#include "pin/task.h"

/* Only ULongs, so that it can be passed as a list of numbers. */
typedef struct {
    ULong entropy, forks, children;
    ULong time, cpu_time, children_cpu_time;
    CpuSet cpus;
    struct vki_rlimit limits[RESOURCES];
} PinState;

#endif
