#include "diff/diff.h"

#include "profile/inclusive.h"

#include <stdlib.h>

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

static void add_calls(Diff *diff, Side side)
{
    const Profile *const profile = diff->profiles[side];
    const uint32_t *const ids = diff->pairing.ids[side];
    VEC_EACH (edge, &profile->edges) {
        const bool is_inner_jump =
            ids[edge->caller] == ids[edge->callee] && edge->caller != edge->callee &&
            symbol_kind(profile->functions.items[edge->callee].name) == SYMBOL_FRAGMENT;
        if (!is_inner_jump)
            diff->functions.items[ids[edge->callee]].calls[side] += edge->calls;
    }
}

static void add_self_costs(Diff *diff, Side side)
{
    const Profile *const profile = diff->profiles[side];
    for (size_t i = 0; i < profile->functions.count; i++)
        diff->functions.items[diff->pairing.ids[side][i]].cost[side] +=
            cost_row(&profile->self_costs, i)[diff->events[side]];
}

/* Where several symbols are one function, what one spends inside another must count once. */
static void add_inclusive_costs(Diff *diff, Side side)
{
    const Profile *const profile = diff->profiles[side];
    const uint32_t *const ids = diff->pairing.ids[side];
    const uint32_t event = diff->events[side];
    Inclusive inclusive = inclusive_compute(profile);
    struct {
        __int128 sum;
        Cost largest;
        uint32_t symbols;
    } *const merged = mem_alloc(diff->functions.count, sizeof *merged);
    bool *const is_nested = mem_alloc(profile->functions.count, sizeof *is_nested);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const Cost cost = cost_row(&inclusive.costs, i)[event];
        is_nested[i] = symbol_kind(profile->functions.items[i].name) == SYMBOL_RECURSION;
        merged[ids[i]].sum += is_nested[i] ? 0 : cost;
        if (merged[ids[i]].symbols++ == 0 || cost > merged[ids[i]].largest)
            merged[ids[i]].largest = cost;
    }
    for (size_t i = 0; i < profile->edges.count; i++) {
        const Edge edge = profile->edges.items[i];
        if (ids[edge.caller] == ids[edge.callee] && edge.caller != edge.callee &&
            !is_nested[edge.callee])
            merged[ids[edge.callee]].sum -= cost_row(&profile->edge_costs, i)[event];
    }
    for (size_t i = 0; i < diff->functions.count; i++) {
        const __int128 sum = merged[i].sum < diff->total[side] ? merged[i].sum : diff->total[side];
        diff->functions.items[i].cost[side] =
            merged[i].symbols > 1 && sum > merged[i].largest ? (Cost)sum : merged[i].largest;
    }
    free(is_nested);
    free(merged);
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
                             side_names[side]);

    diff->pairing = pairing_of_profiles(base, candidate, options.renames);
    diff->functions = changes_for(&diff->pairing);
    for (Side side = 0; side < SIDES; side++) {
        diff->total[side] = diff->profiles[side]->total[diff->events[side]];
        for (size_t i = 0; i < diff->profiles[side]->functions.count; i++)
            diff->functions.items[diff->pairing.ids[side][i]].on[side] = true;
        add_calls(diff, side);
        (options.inclusive ? add_inclusive_costs : add_self_costs)(diff, side);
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
