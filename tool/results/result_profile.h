/* The profile that a result names, read for one of its metrics. */
#ifndef IRGRIND_RESULTS_RESULT_PROFILE_H
#define IRGRIND_RESULTS_RESULT_PROFILE_H

#include "results/results.h"

/* The name of the event that a metric totals. */
const char *metric_event(const char *metric);

/* Reads it with stacks and what the Keep flags add, and with the frames that `costs` have. Sets
 * `*event` to the index of the metric's, which the result must have. Returns NULL if the profile is
 * gone, unreadable or of another run; else call profile_free. */
Profile *result_read_profile(const Result *result, const char *metric, unsigned keep,
                             uint32_t *event, Error *error);

#endif
