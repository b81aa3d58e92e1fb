#include "gate/attribution.h"

#include "diff/calltree_diff.h"
#include "diff/diff.h"
#include "profile/callgrind/reader.h"
#include "profile/calltree_build.h"
#include "results/function_costs.h"

#include <stdlib.h>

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
    if (changes->known && limits->functions.count) {
        changes->at_least = diff_functions(&attribution->pairing, costs, COSTS_INCLUSIVE_AT_LEAST);
        changes->at_most = diff_functions(&attribution->pairing, costs, COSTS_INCLUSIVE_AT_MOST);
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

static bool read_stacks(Profile *profile, const Result *result, Error *error)
{
    if (!result->profile)
        return error_set(error, "the results name no profile");
    if (!profile_read(profile, result->profile, NULL, error))
        return false;
    if (profile->total[0] != result_instructions(result))
        return error_set(error, "%s is the profile of another run", result->profile);
    return profile_call_detail(profile) == CALLS_STACKS ||
           error_set(error, "%s has no call stacks", result->profile);
}

bool attribution_calltree(CallTree *tree, const Result *const results[SIDES],
                          const Renames *renames, Error *error)
{
    Profile *profiles[SIDES];
    CallTree trees[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        profiles[side] = profile_new(KEEP_STACKS);
        ok = ok && read_stacks(profiles[side], results[side], error) &&
             calltree_of_calls(&trees[side], profiles[side], (StackOptions){0}, error);
    }
    if (ok)
        *tree = calltree_diff(&trees[SIDE_BASE], &trees[SIDE_CANDIDATE], renames);
    for (Side side = 0; side < SIDES; side++) {
        calltree_free(&trees[side]);
        profile_free(profiles[side]);
    }
    return ok;
}
