#include "gate/function_limits.h"

#include "base/glob.h"
#include "gate/inlining.h"

#include <stdlib.h>

static bool is_over(const Check *check, Threshold threshold, Cost base, Cost delta)
{
    return delta > threshold_allowance(threshold, base) && delta > check->limits->floor;
}

/* The function seed by seed, if both sides have that; else under seed 0 alone. */
static SeedComparison compare_function(const Check *check, const Change *change)
{
    const Metric *series[SIDES];
    bool has_series = true;
    for (Side side = 0; side < SIDES; side++) {
        series[side] = metrics_find(&check->metrics[side]->function_counts, change->function->name);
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

/* The functions of one benchmark under one metric's limits. */
typedef struct {
    const Check *check;
    const FunctionChanges *changes;
    const Renames *renames;
    Inlining *inlining; /* NULL until it is needed */
} Functions;

/* NULL for a metric that profiles do not give by instruction. */
static const Inlining *inlining_of(Functions *functions)
{
    if (!functions->inlining && check_is_of_instructions(functions->check))
        functions->inlining = inlining_read(functions->check->finding->results, functions->renames);
    return functions->inlining;
}

/* Judges a function with its inlined copies, or else by `row`, its index in the FunctionChanges, if
 * the candidate has that. False if there is neither. */
static bool check_parts(Functions *functions, const FunctionLimit *limit, const char *name,
                        uint32_t row, Outcome *outcome)
{
    const Check *const check = functions->check;
    const FunctionChanges *const changes = functions->changes;
    const bool has_symbol = row != NO_ID && changes->at_least.items[row].on[SIDE_CANDIDATE];
    /* Where no function has changed, the profiles need not be read. */
    const Inlining *const inlining =
        has_symbol && !changes->self.count ? NULL : inlining_of(functions);
    InlinedChange whole = inlining ? inlining_compare(inlining, name) : (InlinedChange){0};
    whole.change.function = &(Function){.name = name};
    const bool is_known = whole.where && !whole.obstacle && whole.change.on[SIDE_CANDIDATE];
    if (whole.where && whole.obstacle) {
        strvec_add(has_symbol ? &check->finding->notes : &check->finding->reasons,
                   "%s was inlined %s. Its limit cannot cover such copies, as %s.", name,
                   whole.where, whole.obstacle);
        *outcome = worse(*outcome, has_symbol ? OUTCOME_UNCHANGED : OUTCOME_ERROR);
    }
    if (is_known)
        *outcome = worse(*outcome, check_function(check, limit, &whole.change, &whole.change));
    else if (has_symbol)
        *outcome = worse(*outcome, check_function(check, limit, &changes->at_least.items[row],
                                                  &changes->at_most.items[row]));
    const bool exists = has_symbol || is_known || (whole.where && whole.obstacle);
    free(whole.where);
    return exists;
}

static Outcome check_function_limit(Functions *functions, const FunctionLimit *limit)
{
    const Changes *const rows = &functions->changes->at_least;
    Outcome outcome = OUTCOME_UNCHANGED;
    bool matched = false;
    for (uint32_t i = 0; i < rows->count; i++)
        if (glob_match(limit->pattern, rows->items[i].function->name))
            matched |= check_parts(functions, limit, rows->items[i].function->name, i, &outcome);
    StrVec inlined = {0};
    if (!matched && inlining_of(functions))
        inlining_list(functions->inlining, limit->pattern, &inlined);
    VEC_EACH (name, &inlined)
        matched |= check_parts(functions, limit, *name, NO_ID, &outcome);
    strvec_free(&inlined);
    matched |= limit->is_optional;
    if (!matched)
        strvec_add(&functions->check->finding->reasons,
                   "The limit for %s matches no function. Was it renamed? One that was inlined "
                   "takes debug information and both sides' profiles.",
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
    Functions functions = {check, changes, .renames = attribution->renames};
    VEC_EACH (limit, &check->limits->functions)
        outcome = worse(outcome, check_function_limit(&functions, limit));
    inlining_free(functions.inlining);
    return outcome;
}
