#include "gate/attribution.h"

#include "base/glob.h"
#include "diff/calltree_diff.h"
#include "diff/diff.h"
#include "profile/calltree_build.h"
#include "results/inner_calls.h"
#include "results/result_profile.h"

#include <stdlib.h>
#include <string.h>

static void compare_inclusive(FunctionChanges *changes, Pairing *pairing,
                              const SymbolCosts costs[SIDES])
{
    free(changes->at_least.items);
    free(changes->at_most.items);
    changes->at_least = diff_functions(pairing, costs, COSTS_INCLUSIVE_AT_LEAST);
    changes->at_most = diff_functions(pairing, costs, COSTS_INCLUSIVE_AT_MOST);
}

/* Whether only bounds are known for a function that has a limit. */
static bool needs_stacks(const FunctionChanges *changes, const MetricLimits *limits)
{
    for (size_t i = 0; i < changes->at_least.count; i++) {
        const Change *const least = &changes->at_least.items[i];
        if (memcmp(least->cost, changes->at_most.items[i].cost, sizeof least->cost) == 0)
            continue;
        VEC_EACH (limit, &limits->functions)
            if (glob_match(limit->pattern, least->function->name))
                return true;
    }
    return false;
}

bool attribution_functions(FunctionChanges *changes, Attribution *attribution,
                           const Result *const results[SIDES], const MetricLimits *limits,
                           Error *error)
{
    *changes = (FunctionChanges){.known = true};
    SymbolCosts costs[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        const Metric *const counted = result_metric(results[side], limits->metric);
        ok = ok && function_costs_unpack(&costs[side], &attribution->runs[side]->functions,
                                         results[side], counted, error);
        changes->known &= ok && counted->costs;
    }
    if (changes->known) {
        changes->self = diff_functions(&attribution->pairing, costs, COSTS_SELF);
        changes_rank(&changes->self);
    }
    if (changes->known && limits->functions.count)
        compare_inclusive(changes, &attribution->pairing, costs);
    if (needs_stacks(changes, limits)) {
        for (Side side = 0; side < SIDES; side++)
            inner_calls_read(&costs[side], results[side], limits->metric,
                             &attribution->runs[side]->functions, &attribution->pairing, side);
        compare_inclusive(changes, &attribution->pairing, costs);
    }
    for (Side side = 0; side < SIDES; side++)
        symbol_costs_free(&costs[side]);
    return ok;
}

void function_changes_free(FunctionChanges *changes)
{
    free(changes->self.items);
    free(changes->at_least.items);
    free(changes->at_most.items);
}

/* The tree borrows its names from `*profile`. */
static bool read_calltree(CallTree *tree, Profile **profile, const Result *result,
                          const char *metric, Error *error)
{
    uint32_t event;
    *profile = result_read_stacks(result, metric, &event, error);
    return *profile &&
           (profile_call_detail(*profile) == CALLS_STACKS ||
            error_set(error, "%s has no call stacks", result->profile)) &&
           calltree_of_calls(tree, *profile, (StackOptions){.event = metric_event(metric)}, error);
}

bool attribution_calltree(CallTree *tree, const Result *const results[SIDES], const char *metric,
                          const Renames *renames, Error *error)
{
    Profile *profiles[SIDES] = {0};
    CallTree trees[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++)
        ok = ok && read_calltree(&trees[side], &profiles[side], results[side], metric, error);
    if (ok)
        *tree = calltree_diff(&trees[SIDE_BASE], &trees[SIDE_CANDIDATE], renames);
    for (Side side = 0; side < SIDES; side++) {
        calltree_free(&trees[side]);
        profile_free(profiles[side]);
    }
    return ok;
}
