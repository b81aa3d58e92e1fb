/* Whether a metric has changed by more than its threshold. */
#ifndef IRGRIND_GATE_THRESHOLD_H
#define IRGRIND_GATE_THRESHOLD_H

#include "gate/check.h"

/* Judges the change over all seeds, and then what their median or rounding may have hidden. */
Outcome threshold_check(const Check *check);

#endif
