#include "profile/symbol_costs.h"

#include "profile/inclusive.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    SymbolCosts costs;
    Index index; /* of the inner calls */
} Collector;

static InnerCall *inner_call(Collector *collector, FunctionId caller, FunctionId callee)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &collector->index, &collector->costs.inner_calls,
                         hash_mix(caller, callee),
                         known->caller == caller && known->callee == callee,
                         (InnerCall){.caller = caller, .callee = callee});
    return &collector->costs.inner_calls.items[id];
}

/* Adds what each symbol's outermost activations cost under another symbol of its function. */
static void add_nested_costs(Collector *collector, const Profile *profile, uint32_t event,
                             Grouping functions, bool with_direct)
{
    const Context *const nodes = profile->contexts.nodes.items;
    uint32_t *const same_symbol = stacks_enclosing(profile, grouping_none(profile));
    uint32_t *const same_function = stacks_enclosing(profile, functions);
    Cost *const totals = stacks_totals(profile, event);
    for (size_t id = 0; id < profile->contexts.nodes.count; id++) {
        const uint32_t above = same_function[id];
        if (above != NO_ID && same_symbol[id] == NO_ID &&
            (with_direct || above != nodes[id].parent))
            inner_call(collector, nodes[above].frame, nodes[id].frame)->cost += totals[id];
    }
    free(totals);
    free(same_function);
    free(same_symbol);
}

static void mark_cycles(Collector *collector, const Profile *profile, Grouping functions,
                        const uint32_t *cycle)
{
    uint32_t *const symbols = mem_alloc(functions.count, sizeof *symbols);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        symbols[functions.of[id]]++;
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (symbols[functions.of[id]] > 1 && cycle[id] != NO_ID)
            inner_call(collector, id, id);
    free(symbols);
}

SymbolCosts symbol_costs_of(const Profile *profile, uint32_t event, const uint32_t *function_of,
                            bool with_inclusive)
{
    Collector collector = {0};
    SymbolCosts *const costs = &collector.costs;
    Grouping functions = {function_of, 0};
    Inclusive inclusive = with_inclusive ? inclusive_compute(profile) : (Inclusive){0};
    VEC_RESERVE(&costs->symbols, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        VEC_PUSH(&costs->symbols,
                 (SymbolCost){id, cost_row(&profile->self_costs, id)[event],
                              with_inclusive ? cost_row(&inclusive.costs, id)[event] : 0, 0});
        functions.count = MAX(functions.count, (size_t)function_of[id] + 1);
    }

    const bool by_stacks = with_inclusive && stacks_give_inclusive(profile, event);
    for (EdgeId id = 0; id < profile->edges.count; id++) {
        const Edge edge = profile->edges.items[id];
        costs->symbols.items[edge.callee].calls += edge.calls;
        if (edge.caller == edge.callee || function_of[edge.caller] != function_of[edge.callee])
            continue;
        InnerCall *const call = inner_call(&collector, edge.caller, edge.callee);
        call->calls = edge.calls;
        call->cost = by_stacks ? 0 : cost_row(&profile->edge_costs, id)[event];
    }
    if (with_inclusive)
        add_nested_costs(&collector, profile, event, functions, by_stacks);
    if (with_inclusive && !by_stacks)
        mark_cycles(&collector, profile, functions, inclusive.cycle);
    inclusive_free(&inclusive);
    index_free(&collector.index);
    return collector.costs;
}

void symbol_costs_free(SymbolCosts *costs)
{
    free(costs->symbols.items);
    free(costs->inner_calls.items);
    *costs = (SymbolCosts){0};
}
