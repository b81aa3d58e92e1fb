#include "gate/attribution.h"

#include "diff/calltree_diff.h"
#include "profile/callgrind/reader.h"
#include "profile/calltree_build.h"

#include <stdlib.h>

Explainer explainer_new(const Results *base, const Results *candidate, const Renames *renames)
{
    Explainer explainer = {.runs = {base, candidate}};
    Function *functions[SIDES];
    size_t counts[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        const FunctionCosts all = results_all_functions(explainer.runs[side]);
        counts[side] = all.count;
        functions[side] = mem_alloc(all.count, sizeof *functions[side]);
        explainer.is_piece[side] = mem_alloc(all.count, sizeof(bool));
        VEC_EACH (one, &all) {
            functions[side][one->id] =
                (Function){.object = one->object, .file = one->file, .name = one->name};
            explainer.is_piece[side][one->id] = symbol_kind(one->name) != SYMBOL_WHOLE;
        }
        free(all.items);
    }
    explainer.pairing =
        pairing_of_functions(functions[SIDE_BASE], counts[SIDE_BASE], functions[SIDE_CANDIDATE],
                             counts[SIDE_CANDIDATE], renames);
    explainer.row_of = mem_alloc(explainer.pairing.functions.count, sizeof *explainer.row_of);
    for (Side side = 0; side < SIDES; side++)
        free(functions[side]);
    return explainer;
}

void explainer_free(Explainer *explainer)
{
    pairing_free(&explainer->pairing);
    for (Side side = 0; side < SIDES; side++)
        free(explainer->is_piece[side]);
    free(explainer->row_of);
}

typedef struct {
    Cost inclusive;
    int64_t calls;
} Entered;

/* What the symbols of one function add up to. */
typedef struct {
    uint32_t function;
    bool on[SIDES];
    Cost self[SIDES];
    Entered whole[SIDES], pieces[SIDES];
} Tally;

typedef VEC(Tally) Tallies;

static int64_t capped_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static void add_side(Tallies *tallies, Explainer *explainer, Side side, const FunctionCosts *costs)
{
    VEC_EACH (cost, costs) {
        const uint32_t function = explainer->pairing.ids[side][cost->id];
        if (!explainer->row_of[function]) {
            VEC_PUSH(tallies, (Tally){.function = function});
            explainer->row_of[function] = (uint32_t)tallies->count;
        }
        Tally *const tally = &tallies->items[explainer->row_of[function] - 1];
        Entered *const share =
            explainer->is_piece[side][cost->id] ? &tally->pieces[side] : &tally->whole[side];
        share->inclusive = capped_sum(share->inclusive, cost->inclusive);
        share->calls = capped_sum(share->calls, cost->calls);
        tally->self[side] += cost->self;
        tally->on[side] = true;
    }
}

/* Results keep no call edges, so pieces such as f.cold are taken to run inside f, unless they cost
 * more than it: then f itself was inlined. */
static void add_rows(Explanation *explanation, const Tally *tally, const Function *function)
{
    Change row = {.function = function};
    for (Side side = 0; side < SIDES; side++) {
        const Entered whole = tally->whole[side], pieces = tally->pieces[side];
        const Entered outer = pieces.inclusive > whole.inclusive ? pieces : whole;
        row.on[side] = tally->on[side];
        row.cost[side] = outer.inclusive;
        row.calls[side] = outer.calls;
    }
    VEC_PUSH(&explanation->inclusive, row);
    for (Side side = 0; side < SIDES; side++)
        row.cost[side] = tally->self[side];
    if (change_delta(&row) != 0)
        VEC_PUSH(&explanation->self, row);
}

bool explanation_make(Explanation *explanation, Explainer *explainer,
                      const Result *const results[SIDES], Error *error)
{
    *explanation = (Explanation){0};
    FunctionCosts costs[SIDES] = {{0}};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++)
        ok = ok && results_functions(explainer->runs[side], results[side], &costs[side], error);
    Tallies tallies = {0};
    const bool known = costs[SIDE_BASE].count && costs[SIDE_CANDIDATE].count;
    for (Side side = 0; side < SIDES; side++) {
        if (known)
            add_side(&tallies, explainer, side, &costs[side]);
        free(costs[side].items);
    }
    VEC_EACH (tally, &tallies) {
        add_rows(explanation, tally, &explainer->pairing.functions.items[tally->function]);
        explainer->row_of[tally->function] = 0;
    }
    free(tallies.items);
    changes_rank(&explanation->self);
    return ok;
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
