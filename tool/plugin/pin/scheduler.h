#ifndef IRGRIND_PLUGIN_PIN_SCHEDULER_H
#define IRGRIND_PLUGIN_PIN_SCHEDULER_H

#include "common.h"

/* Whether generated code must check its thread's deadline. */
Bool scheduler_may_preempt(void);

#endif
