/* Makes a profile of many iterations one of a single, average iteration. */
#ifndef IRGRIND_PROFILE_DIVIDE_H
#define IRGRIND_PROFILE_DIVIDE_H

#include "profile/profile.h"

/* Divides all costs, which must not be negative, by `iterations`. The total is rounded to the
 * nearest, but not to 0, and self costs still add up to it, by function, position, block and
 * context. Numbers of calls and executions are rounded up, so that what ran still did. */
void profile_divide(Profile *profile, int64_t iterations);

#endif
