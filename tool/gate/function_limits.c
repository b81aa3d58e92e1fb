#include "gate/function_limits.h"

#include "base/glob.h"

static bool is_over(const Check *check, Threshold threshold, Cost base, Cost delta)
{
    return delta > threshold_allowance(threshold, base) && delta > check->limits->floor;
}

/* The function seed by seed, if both sides have that; else under seed 0 alone. */
static SeedComparison compare_function(const Check *check, const Change *change)
{
    const Metric *series[SIDES];
    bool has_series = strcmp(check->limits->metric, METRIC_INSTRUCTIONS) == 0;
    for (Side side = 0; side < SIDES; side++) {
        series[side] =
            metrics_find(&check->finding->results[side]->function_counts, change->function->name);
        has_series =
            has_series && series[side] && series[side]->counts.items[0] == change->cost[side];
    }
    if (has_series)
        return seeds_compare(series[SIDE_BASE], series[SIDE_CANDIDATE]);
    return (SeedComparison){1, .counts[SIDE_BASE].median = change->cost[SIDE_BASE],
                            .delta.median = change_delta(change), .one_way = true};
}

/* `at_most` is the row's counterpart in FunctionChanges.at_most. */
static Outcome check_function(const Check *check, const FunctionLimit *limit, const Change *change,
                              const Change *at_most)
{
    Finding *const finding = check->finding;
    const char *const name = change->function->name;
    const ThresholdText threshold = threshold_text(limit->threshold);
    const SeedComparison seeds = compare_function(check, change);
    const Cost delta = seeds.delta.median;
    if (!change->on[SIDE_BASE] && limit->threshold.relative) {
        strvec_add(&finding->notes, "%s is new, so its limit of %s has no base yet.", name,
                   threshold.text);
        return OUTCOME_UNCHANGED;
    }
    if (!is_over(check, limit->threshold, seeds.counts[SIDE_BASE].median, delta)) {
        if (seeds.seed_count > 1 ||
            !is_over(check, limit->threshold, at_most->cost[SIDE_BASE], change_delta(at_most)))
            return OUTCOME_UNCHANGED;
        strvec_add(&finding->reasons,
                   "%s may be over its limit of %s: the compiler split it or --rename joined it, "
                   "and only profiles with complete stacks tell how its parts nest.",
                   name, threshold.text);
        return OUTCOME_ERROR;
    }
    if (delta <= seeds_noise(&seeds)) {
        strvec_add(
            &finding->notes,
            "%s: %s is past the limit of %s, but within the %s that the seeds alone move it.", name,
            number_delta(delta).text, threshold.text, count_text(seeds_noise(&seeds)).text);
        return OUTCOME_UNCHANGED;
    }
    if (seeds.seed_count == 1 && delta <= seeds_noise(&check->seeds)) {
        strvec_add(&finding->reasons,
                   "%s is over its limit of %s under seed 0, which may be chance, and a side has "
                   "no other seed's cost for it. Measure both with that limit.",
                   name, threshold.text);
        return OUTCOME_ERROR;
    }
    strvec_add(&finding->reasons, "%s and its callees: %s (%s) is over the limit of %s for %s.",
               name, number_delta(delta).text, number_change(seeds_percent(&seeds)).text,
               threshold.text, limit->pattern);
    return OUTCOME_REGRESSED;
}

static Outcome check_function_limit(const Check *check, const FunctionLimit *limit,
                                    const FunctionChanges *changes)
{
    Outcome outcome = OUTCOME_UNCHANGED;
    bool matched = limit->is_optional;
    for (size_t i = 0; i < changes->at_least.count; i++) {
        const Change *const change = &changes->at_least.items[i];
        if (!change->on[SIDE_CANDIDATE] || !glob_match(limit->pattern, change->function->name))
            continue;
        outcome = worse(outcome, check_function(check, limit, change, &changes->at_most.items[i]));
        matched = true;
    }
    if (!matched)
        strvec_add(&check->finding->reasons,
                   "The limit for %s matches no function. Was it inlined or renamed?",
                   limit->pattern);
    return matched ? outcome : OUTCOME_ERROR;
}

Outcome function_limits_check(const Check *check, Attribution *attribution,
                              FunctionChanges *changes)
{
    Finding *const finding = check->finding;
    Error error;
    if (!attribution_functions(changes, attribution, finding->results, check->limits, &error)) {
        strvec_add(&finding->reasons, "%s", error.message);
        return OUTCOME_ERROR;
    }
    if (check->limits->functions.count && !changes->known) {
        strvec_add(&finding->reasons, "It has function limits, but a side has no function costs.");
        return OUTCOME_ERROR;
    }
    Outcome outcome = OUTCOME_UNCHANGED;
    VEC_EACH (limit, &check->limits->functions)
        outcome = worse(outcome, check_function_limit(check, limit, changes));
    return outcome;
}
