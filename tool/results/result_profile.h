/* The profile that a result names. */
#ifndef IRGRIND_RESULTS_RESULT_PROFILE_H
#define IRGRIND_RESULTS_RESULT_PROFILE_H

#include "results/results.h"

/* The name of the event that a metric totals. */
const char *metric_event(const char *metric);

/* Reads what the Keep flags say of it. Returns NULL if it is gone, unreadable or of another run;
 * else call profile_free. */
Profile *result_read_profile(const Result *result, unsigned keep, Error *error);

/* The same for the stacks of a metric that the result has, with the frames that its `costs` have.
 * Sets `*event` to the index of the metric's. */
Profile *result_read_stacks(const Result *result, const char *metric, uint32_t *event,
                            Error *error);

#endif
