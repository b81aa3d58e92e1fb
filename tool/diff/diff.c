#include "diff/diff.h"

#include "profile/inclusive.h"

#include <stdlib.h>
#include <sys/param.h>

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
                         side_name(diff->events[SIDE_BASE] == NO_ID ? SIDE_BASE : SIDE_CANDIDATE),
                         wanted);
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
    uint32_t name; /* of a symbol, as in Pairing.names */
    uint32_t line;
    bool may_overlap; /* in ways that the inner calls do not tell */
} Sum;

static int64_t saturated(__int128 count)
{
    return (int64_t)MAX(MIN(count, INT64_MAX), 0);
}

/* How the symbols of both sides are added up. */
typedef struct {
    const Pairing *pairing;
    CostKind kind;
    bool lacks_inner_calls; /* a side does, so neither's are used */
    bool *is_on_cycle;      /* on either side; by `row_of` */
} Merge;

/* Whether a symbol's inclusive cost is taken to be part of another's in the same row. */
static bool is_nested(const Merge *merge, uint32_t row, SymbolKind kind)
{
    return kind == SYMBOL_RECURSION ||
           (kind != SYMBOL_WHOLE && merge->kind != COSTS_INCLUSIVE_AT_MOST &&
            (merge->lacks_inner_calls || merge->is_on_cycle[row]));
}

static void add_symbol(Sum *sum, const SymbolCost *cost, bool nested, bool is_called)
{
    sum->self += cost->self;
    sum->inclusive += nested ? 0 : cost->inclusive;
    sum->calls += is_called ? cost->calls : 0;
    if (sum->symbols++ == 0 || cost->inclusive > sum->largest) {
        sum->largest = cost->inclusive;
        sum->calls_of_largest = cost->calls;
    }
}

static void fill_side(Changes *rows, const Merge *merge, Side side, const SymbolCosts *costs)
{
    const uint32_t *const ids = merge->pairing->ids[side], *const row_of = merge->pairing->row_of;
    const uint8_t *const kinds = merge->pairing->kinds[side];
    Sum *const sums = mem_alloc(rows->count + 1, sizeof *sums); /* by `row_of` */
    __int128 total = 0;
    VEC_EACH (cost, &costs->symbols) {
        const uint32_t row = row_of[ids[cost->symbol]];
        const SymbolKind kind = kinds[cost->symbol];
        const uint32_t name = merge->pairing->names[side][cost->symbol];
        sums[row].may_overlap |= sums[row].symbols > 0 && sums[row].name != name;
        sums[row].name = name;
        sums[row].line = line_merge(sums[row].line, merge->pairing->lines[side][cost->symbol]);
        add_symbol(&sums[row], cost, is_nested(merge, row, kind),
                   kind == SYMBOL_WHOLE || !merge->lacks_inner_calls);
        total += cost->self;
    }
    /* What one symbol spends in another counts once, and entering a fragment is no call. */
    VEC_EACH (call, &costs->inner_calls) {
        const uint32_t row = row_of[ids[call->callee]];
        /* Another function of the same name may stand between two symbols of this one. */
        sums[row].may_overlap |= ids[call->caller] != ids[call->callee];
        if (merge->lacks_inner_calls || ids[call->caller] != ids[call->callee])
            continue;
        const SymbolKind kind = kinds[call->callee];
        sums[row].inclusive -= is_nested(merge, row, kind) ? 0 : call->cost;
        sums[row].calls -= kind == SYMBOL_FRAGMENT ? call->calls : 0;
    }

    const bool wants_least = (merge->kind == COSTS_INCLUSIVE_AT_LEAST) == (side == SIDE_CANDIDATE);
    VEC_EACH (row, rows) {
        const Sum *const sum = &sums[row - rows->items + 1];
        const bool is_summed =
            sum->symbols > 1 && !(costs->grouped_by_name && sum->may_overlap && wants_least);
        const __int128 merged = is_summed ? MIN(sum->inclusive, total) : sum->largest;
        const bool only_fragments_ran = merge->lacks_inner_calls && sum->inclusive < sum->largest;
        row->on[side] = sum->symbols > 0;
        row->line[side] = sum->line == SEVERAL_LINES ? 0 : sum->line;
        row->cost[side] = (Cost)(merge->kind == COSTS_SELF ? sum->self : MAX(merged, sum->largest));
        row->calls[side] = only_fragments_ran ? sum->calls_of_largest : saturated(sum->calls);
    }
    free(sums);
}

Changes diff_functions(Pairing *pairing, const SymbolCosts sides[SIDES], CostKind kind)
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
    const Merge merge = {pairing, kind,
                         sides[SIDE_BASE].lacks_inner_calls ||
                             sides[SIDE_CANDIDATE].lacks_inner_calls,
                         mem_alloc(rows.count + 1, sizeof(bool))};
    for (Side side = 0; side < SIDES; side++)
        VEC_EACH (call, &sides[side].inner_calls)
            if (call->caller == call->callee)
                merge.is_on_cycle[pairing->row_of[pairing->ids[side][call->callee]]] = true;
    for (Side side = 0; side < SIDES; side++)
        fill_side(&rows, &merge, side, &sides[side]);
    free(merge.is_on_cycle);
    VEC_EACH (row, &rows)
        pairing->row_of[row->function - pairing->functions.items] = 0;
    return rows;
}

/* Without stacks, the inner calls miss what a symbol cost under another by way of a third function.
 * The call graph with each function's symbols joined gives a second upper bound. */
static void tighten_by_edges(Diff *diff, Side side, const SymbolCosts *costs)
{
    const Grouping functions = {diff->pairing.ids[side], diff->pairing.functions.count};
    Inclusive inclusive = inclusive_of_groups(diff->profiles[side], functions);
    VEC_EACH (cost, &costs->symbols) {
        Cost *const bound =
            &cost_row(&inclusive.costs, functions.of[cost->symbol])[diff->events[side]];
        *bound = MAX(*bound, cost->inclusive);
    }
    VEC_EACH (row, &diff->functions) {
        const size_t function = (size_t)(row->function - diff->pairing.functions.items);
        const Cost bound = cost_row(&inclusive.costs, function)[diff->events[side]];
        row->cost[side] = MIN(row->cost[side], bound);
    }
    inclusive_free(&inclusive);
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
                             side_name(side));

    diff->pairing = pairing_of_profiles(base, candidate, options.renames);
    SymbolCosts costs[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        diff->total[side] = diff->profiles[side]->total[diff->events[side]];
        costs[side] = symbol_costs_of(diff->profiles[side], diff->events[side],
                                      diff->pairing.ids[side], options.inclusive);
    }
    diff->functions = diff_functions(&diff->pairing, costs,
                                     options.inclusive ? COSTS_INCLUSIVE_AT_MOST : COSTS_SELF);
    for (Side side = 0; side < SIDES; side++) {
        if (options.inclusive && !stacks_give_inclusive(diff->profiles[side], diff->events[side]))
            tighten_by_edges(diff, side, &costs[side]);
        symbol_costs_free(&costs[side]);
    }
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
