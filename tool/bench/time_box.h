/* Notices a benchmark that runs for a set time, whose count stays put when its code gets slower.
 *
 * If it watched the clock, it is counted once more under a slower one, and does more if it is
 * time-boxed. A faster clock would also trip deadlines that play no part. Since any second run may
 * differ from the first, a third under the usual clock has to confirm the finding. */
#ifndef IRGRIND_BENCH_TIME_BOX_H
#define IRGRIND_BENCH_TIME_BOX_H

#include "bench/session.h"

/* Frameworks raise their iterations in steps of up to 2.5, one of which this must cross. */
enum { TIME_BOX_SLOWDOWN = 4 };

/* The count of a trial that did not succeed. */
#define TRIAL_FAILED INT64_MAX

/* Whether a benchmark that watched the clock gets the trials. */
bool time_box_is_checked(const Session *session, const Benchmark *benchmark);

/* Whether `slow`, the count under the slower clock, is too far above `usual` for chance. */
bool time_box_is_suspected(int64_t usual, int64_t slow);

/* Judges a suspected result by both trials, or warns that they show nothing. */
void time_box_conclude(const Session *session, Result *result, int64_t slow, int64_t control);

#endif
