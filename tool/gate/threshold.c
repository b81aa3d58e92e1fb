#include "gate/threshold.h"

#include <stdlib.h>

static const char *unit_of(const Check *check)
{
    if (!check_is_of_instructions(check))
        return check->limits->metric;
    return finding_layout(check->finding) ? "steady instructions" : METRIC_INSTRUCTIONS;
}

static Outcome check_median(const Check *check)
{
    const SeedComparison *const seeds = &check->seeds;
    const Threshold threshold = check->limits->threshold;
    const int64_t delta = seeds->delta.median;
    if (seeds->delta.min == 0 && seeds->delta.max == 0)
        return OUTCOME_UNCHANGED;
    if (llabs(delta) <= threshold_allowance(threshold, seeds->counts[SIDE_BASE].median))
        return OUTCOME_WITHIN;
    if (llabs(delta) <= check->limits->floor) {
        if (delta > 0)
            strvec_add(&check->finding->notes,
                       "%s is past the threshold of %s, but within the floor of %s.",
                       number_delta(delta).text, threshold_text(threshold).text,
                       count_text(check->limits->floor).text);
        return OUTCOME_WITHIN;
    }
    if (llabs(delta) <= seeds_noise(seeds)) {
        strvec_add(
            &check->finding->notes,
            "%s is past the threshold of %s, but within the %s that the seeds alone move it.",
            number_delta(delta).text, threshold_text(threshold).text,
            count_text(seeds_noise(seeds)).text);
        return OUTCOME_WITHIN;
    }
    if (delta < 0)
        return OUTCOME_IMPROVED;
    strvec_add(&check->finding->reasons, "%s %s (%s) is over the threshold of %s.",
               number_delta(delta).text, unit_of(check), number_change(seeds_percent(seeds)).text,
               threshold_text(threshold).text);
    return OUTCOME_REGRESSED;
}

/* A program that skips work whose result exists does it under the first seed alone, since `setup`
 * runs once. The median then says nothing of that work. */
static bool first_seed_is_over(const Check *check)
{
    enum { APART_PERCENT = 20 };
    const Metric *const after = check->metrics[SIDE_CANDIDATE];
    const MetricLimits *const limits = check->limits;
    const int64_t first = after->counts.items[0];
    const int64_t before = check->metrics[SIDE_BASE]->counts.items[0];
    bool stands_apart = after->counts.count > 2;
    for (size_t seed = 1; seed < after->counts.count; seed++)
        stands_apart &= after->counts.items[seed] < first - first / 100 * APART_PERCENT;
    if (!stands_apart || first - before <= limits->floor ||
        first - before <= threshold_allowance(limits->threshold, before))
        return false;
    strvec_add(&check->finding->reasons,
               "The first seed does work that the later ones skip, and %s %s there is over the "
               "threshold of %s.",
               number_delta(first - before).text, unit_of(check),
               threshold_text(limits->threshold).text);
    return true;
}

/* An iteration may be a few instructions, as when it stands for one byte of a batch. Growth that
 * rounding can hide is then large, unless it is so little in all that it is the framework's. */
static bool unrounded_is_over(const Check *check)
{
    enum { PARTS = 1000000, FRAMEWORKS_OWN = 100 };
    const MetricLimits *const limits = check->limits;
    const double before = check->metrics[SIDE_BASE]->unrounded;
    const double after = check->metrics[SIDE_CANDIDATE]->unrounded, growth = after - before;
    const double in_all = growth * (double)check->finding->results[SIDE_CANDIDATE]->iterations;
    const bool allows_whole = limits->floor || threshold_allowance(limits->threshold, 0);
    if (allows_whole || before <= 0 || growth >= 2 ||
        in_all <= (check_is_of_instructions(check) ? FRAMEWORKS_OWN : 0.5) ||
        growth / before * PARTS <= (double)threshold_allowance(limits->threshold, PARTS))
        return false;
    strvec_add(&check->finding->reasons,
               "Before rounding, %.4g to %.4g %s (%s) is over the threshold of %s.", before, after,
               unit_of(check), number_change(100 * growth / before).text,
               threshold_text(limits->threshold).text);
    return true;
}

Outcome threshold_check(const Check *check)
{
    const Outcome outcome = check_median(check);
    if (outcome >= OUTCOME_WITHIN && unrounded_is_over(check))
        return OUTCOME_REGRESSED;
    return outcome >= OUTCOME_IMPROVED && first_seed_is_over(check) ? OUTCOME_REGRESSED : outcome;
}
