#include "gate/explanation.h"

#include "profile/reader.h"

#include <stdlib.h>

static Pairing pair(const FunctionCosts costs[SIDES], const Renames *renames)
{
    Function *functions[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        functions[side] = mem_alloc(costs[side].count, sizeof *functions[side]);
        for (size_t i = 0; i < costs[side].count; i++) {
            const FunctionCost *const cost = &costs[side].items[i];
            functions[side][i] =
                (Function){.object = cost->object, .file = cost->file, .name = cost->name};
        }
    }
    const Pairing pairing =
        pairing_of_functions(functions[SIDE_BASE], costs[SIDE_BASE].count,
                             functions[SIDE_CANDIDATE], costs[SIDE_CANDIDATE].count, renames);
    for (Side side = 0; side < SIDES; side++)
        free(functions[side]);
    return pairing;
}

static int64_t capped_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* Results keep no call edges, so pieces such as f.cold are taken to run inside f, unless they cost
 * more than it: then f itself was inlined. */
static void add_side(Explanation *explanation, Side side, const FunctionCosts *costs)
{
    Changes pieces = changes_for(&explanation->pairing);
    for (size_t i = 0; i < costs->count; i++) {
        const FunctionCost *const cost = &costs->items[i];
        const uint32_t id = explanation->pairing.ids[side][i];
        Change *const share = stable_share(cost->name) == SHARE_WHOLE
                                  ? &explanation->inclusive.items[id]
                                  : &pieces.items[id];
        share->cost[side] = capped_sum(share->cost[side], cost->inclusive);
        share->calls[side] = capped_sum(share->calls[side], cost->calls);
        explanation->self.items[id].cost[side] += cost->self;
        explanation->self.items[id].on[side] = true;
    }
    for (size_t id = 0; id < pieces.count; id++) {
        Change *const self = &explanation->self.items[id];
        Change *const whole = &explanation->inclusive.items[id];
        if (pieces.items[id].cost[side] > whole->cost[side]) {
            whole->cost[side] = pieces.items[id].cost[side];
            whole->calls[side] = pieces.items[id].calls[side];
        }
        whole->on[side] = self->on[side];
        self->calls[side] = whole->calls[side];
    }
    free(pieces.items);
}

bool explanation_make(Explanation *explanation, const Results *const runs[SIDES],
                      const Result *const results[SIDES], const Renames *renames, Error *error)
{
    *explanation = (Explanation){0};
    FunctionCosts costs[SIDES] = {{0}};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++)
        ok = ok && results_functions(runs[side], results[side], &costs[side], error);
    if (ok && costs[SIDE_BASE].count && costs[SIDE_CANDIDATE].count) {
        explanation->known = true;
        explanation->pairing = pair(costs, renames);
        explanation->self = changes_for(&explanation->pairing);
        explanation->inclusive = changes_for(&explanation->pairing);
        for (Side side = 0; side < SIDES; side++)
            add_side(explanation, side, &costs[side]);
        changes_rank(&explanation->self);
    }
    for (Side side = 0; side < SIDES; side++)
        free(costs[side].items);
    return ok;
}

void explanation_free(Explanation *explanation)
{
    pairing_free(&explanation->pairing);
    free(explanation->self.items);
    free(explanation->inclusive.items);
    *explanation = (Explanation){0};
}

static bool read_stacks(Profile *profile, const Result *result, Error *error)
{
    if (!result->profile)
        return error_set(error, "the results name no profile");
    if (!profile_read(profile, result->profile, NULL, error))
        return false;
    if (profile->total[0] != result->instructions)
        return error_set(error, "%s is the profile of another run", result->profile);
    return profile_call_detail(profile) == CALLS_STACKS ||
           error_set(error, "%s has no call stacks", result->profile);
}

bool explanation_profiles(Profile *profiles[SIDES], const Result *const results[SIDES],
                          Error *error)
{
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        profiles[side] = profile_new(KEEP_STACKS);
        ok = ok && read_stacks(profiles[side], results[side], error);
    }
    for (Side side = 0; !ok && side < SIDES; side++) {
        profile_free(profiles[side]);
        profiles[side] = NULL;
    }
    return ok;
}
