#include "diff/diff.h"

#include <stdlib.h>
#include <sys/param.h>

static const char *const side_names[SIDES] = {"base", "candidate"};

static bool find_event(Diff *diff, const char *name)
{
    for (Side side = 0; side < SIDES; side++)
        diff->events[side] = profile_find_event(diff->profiles[side], name);
    diff->options.event = name;
    return diff->events[SIDE_BASE] != NO_ID && diff->events[SIDE_CANDIDATE] != NO_ID;
}

static bool choose_event(Diff *diff, Error *error)
{
    const char *const wanted = diff->options.event;
    if (find_event(diff, wanted ? wanted : "Ir"))
        return true;
    if (wanted)
        return error_set(error, "the %s has no event '%s'",
                         side_names[diff->events[SIDE_BASE] != NO_ID], wanted);
    VEC_EACH (event, &diff->profiles[SIDE_BASE]->events)
        if (find_event(diff, event->name))
            return true;
    return error_set(error, "the profiles share no event: the base counts %s, the candidate %s",
                     diff->profiles[SIDE_BASE]->events.items[0].name,
                     diff->profiles[SIDE_CANDIDATE]->events.items[0].name);
}

/* What the symbols of one function add up to, on one side. */
typedef struct {
    __int128 self, inclusive, calls;
    Cost largest; /* the inclusive cost of one symbol */
    int64_t calls_of_largest;
    uint32_t symbols;
} Sum;

static int64_t saturated(__int128 count)
{
    return (int64_t)MAX(MIN(count, INT64_MAX), 0);
}

static void add_symbol(Sum *sum, const SymbolCost *cost, SymbolKind kind, bool lacks_inner_calls)
{
    const bool assumed_inner = lacks_inner_calls && kind != SYMBOL_WHOLE;
    sum->self += cost->self;
    sum->inclusive += assumed_inner || kind == SYMBOL_RECURSION ? 0 : cost->inclusive;
    sum->calls += assumed_inner ? 0 : cost->calls;
    if (sum->symbols++ == 0 || cost->inclusive > sum->largest) {
        sum->largest = cost->inclusive;
        sum->calls_of_largest = cost->calls;
    }
}

/* What one symbol spends in another of its function counts once, and entering a fragment is no
 * call. */
static void subtract_inner_call(Sum *sum, const InnerCall *call, SymbolKind callee)
{
    sum->inclusive -= callee == SYMBOL_RECURSION ? 0 : call->cost;
    sum->calls -= callee == SYMBOL_FRAGMENT ? call->calls : 0;
}

static void fill_side(Changes *rows, const Pairing *pairing, Side side, const SymbolCosts *costs,
                      bool inclusive)
{
    const uint32_t *const ids = pairing->ids[side];
    const uint8_t *const kinds = pairing->kinds[side];
    Sum *const sums = mem_alloc(rows->count + 1, sizeof *sums); /* by `row_of` */
    __int128 total = 0;
    VEC_EACH (cost, &costs->symbols) {
        add_symbol(&sums[pairing->row_of[ids[cost->symbol]]], cost, kinds[cost->symbol],
                   costs->lacks_inner_calls);
        total += cost->self;
    }
    VEC_EACH (call, &costs->inner_calls)
        if (!costs->lacks_inner_calls && ids[call->caller] == ids[call->callee])
            subtract_inner_call(&sums[pairing->row_of[ids[call->callee]]], call,
                                kinds[call->callee]);

    VEC_EACH (row, rows) {
        const Sum *const sum = &sums[row - rows->items + 1];
        const __int128 merged = sum->symbols > 1 ? MIN(sum->inclusive, total) : sum->largest;
        const bool only_fragments_ran = costs->lacks_inner_calls && sum->inclusive < sum->largest;
        row->on[side] = sum->symbols > 0;
        row->cost[side] = (Cost)(inclusive ? MAX(merged, sum->largest) : sum->self);
        row->calls[side] = only_fragments_ran ? sum->calls_of_largest : saturated(sum->calls);
    }
    free(sums);
}

Changes diff_functions(Pairing *pairing, const SymbolCosts sides[SIDES], bool inclusive)
{
    Changes rows = {0};
    for (Side side = 0; side < SIDES; side++) {
        VEC_EACH (cost, &sides[side].symbols) {
            const uint32_t id = pairing->ids[side][cost->symbol];
            if (pairing->row_of[id])
                continue;
            VEC_PUSH(&rows, (Change){.function = &pairing->functions.items[id]});
            pairing->row_of[id] = (uint32_t)rows.count;
        }
    }
    for (Side side = 0; side < SIDES; side++)
        fill_side(&rows, pairing, side, &sides[side], inclusive);
    VEC_EACH (row, &rows)
        pairing->row_of[row->function - pairing->functions.items] = 0;
    return rows;
}

bool diff_profiles(Diff *diff, const Profile *base, const Profile *candidate, DiffOptions options,
                   Error *error)
{
    *diff = (Diff){.profiles = {base, candidate}, .options = options};
    if (!choose_event(diff, error))
        return false;
    for (Side side = 0; side < SIDES; side++)
        if (options.inclusive && profile_call_detail(diff->profiles[side]) == CALLS_NONE)
            return error_set(error, "the %s records no calls, so it has no inclusive costs",
                             side_names[side]);

    diff->pairing = pairing_of_profiles(base, candidate, options.renames);
    SymbolCosts costs[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        diff->total[side] = diff->profiles[side]->total[diff->events[side]];
        costs[side] = symbol_costs_of(diff->profiles[side], diff->events[side],
                                      diff->pairing.ids[side], options.inclusive);
    }
    diff->functions = diff_functions(&diff->pairing, costs, options.inclusive);
    for (Side side = 0; side < SIDES; side++)
        symbol_costs_free(&costs[side]);
    return true;
}

Changes diff_ranked(const Diff *diff)
{
    Changes ranked = {0};
    VEC_EACH (change, &diff->functions)
        if (change_delta(change) != 0)
            VEC_PUSH(&ranked, *change);
    changes_rank(&ranked);
    return ranked;
}

void diff_free(Diff *diff)
{
    pairing_free(&diff->pairing);
    free(diff->functions.items);
}
