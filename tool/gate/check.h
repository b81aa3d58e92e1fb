/* What the rules for one metric share. */
#ifndef IRGRIND_GATE_CHECK_H
#define IRGRIND_GATE_CHECK_H

#include "base/number.h"
#include "gate/rules.h"

/* One metric of a benchmark under the candidate's limits for it. Each check adds its reasons to the
 * finding, and returns OUTCOME_UNCHANGED if it has nothing to say. */
typedef struct {
    Finding *finding;
    const MetricLimits *limits;
    const Metric *metrics[SIDES];
    SeedComparison seeds;
} Check;

/* Whether it is of the limits on instructions, whichever number they are held against. */
static inline bool check_is_of_instructions(const Check *check)
{
    return strcmp(check->limits->metric, check->finding->judged_by) == 0;
}

/* The one that the report lists first. */
static inline Outcome worse(Outcome a, Outcome b)
{
    return a < b ? a : b;
}

/* For a count that is not negative. */
static inline Number count_text(int64_t count)
{
    return number_count((uint64_t)count);
}

#endif
