/* Notices a benchmark that runs for a set time, whose count stays put when its code gets slower.
 *
 * If it watched the clock, it is counted once more under a slower one, and does more if it is
 * time-boxed. A faster clock would also trip deadlines that play no part. Since any second run may
 * differ from the first, a third under the usual clock has to confirm the finding.
 *
 * A framework watches the clock anyway, so for its cases only what is counted is a reason to try.
 */
#ifndef IRGRIND_BENCH_TIME_BOX_H
#define IRGRIND_BENCH_TIME_BOX_H

#include "bench/measurement.h"

/* Frameworks raise their iterations in steps of up to 2.5, one of which this must cross. */
enum { TIME_BOX_SLOWDOWN = 4 };

/* What a trial counted for the first results of a measurement. It may be one of these two. */
typedef VEC(int64_t) TrialCounts;
#define TRIAL_FAILED INT64_MAX
#define TRIAL_NOT_COMPARABLE 0

/* Whether a benchmark that watched the clock gets the trials. */
bool time_box_is_checked(const Session *session, const Benchmark *benchmark);

/* Whether one of the counts under the slower clock is too far above the usual one for chance. */
bool time_box_is_suspected(const Measurement *measurement, const TrialCounts *slow);

/* Judges each suspected result by both trials, or warns that they show nothing. */
void time_box_conclude(const Session *session, Measurement *measurement, const TrialCounts *slow,
                       const TrialCounts *control);

#endif
