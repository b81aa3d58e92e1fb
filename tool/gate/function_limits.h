/* The limits on functions' inclusive costs. */
#ifndef IRGRIND_GATE_FUNCTION_LIMITS_H
#define IRGRIND_GATE_FUNCTION_LIMITS_H

#include "gate/check.h"

/* Judges all that the metric has, and leaves the functions that changed in `changes`, for
 * function_changes_free. */
Outcome function_limits_check(const Check *check, Attribution *attribution,
                              FunctionChanges *changes);

#endif
