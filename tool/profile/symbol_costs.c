#include "profile/symbol_costs.h"

#include "profile/inclusive.h"

#include <stdlib.h>
#include <sys/param.h>

/* For each symbol, whether its function has others. For free(). */
static bool *find_parts(const Profile *profile, const uint32_t *function_of)
{
    const size_t count = profile->functions.count;
    size_t functions = 0;
    for (FunctionId id = 0; id < count; id++)
        functions = MAX(functions, (size_t)function_of[id] + 1);
    uint32_t *const symbols = mem_alloc(functions, sizeof *symbols);
    for (FunctionId id = 0; id < count; id++)
        symbols[function_of[id]]++;
    bool *const is_part = mem_alloc(count, sizeof *is_part);
    for (FunctionId id = 0; id < count; id++)
        is_part[id] = symbols[function_of[id]] > 1;
    free(symbols);
    return is_part;
}

/* Adds what each part cost under another of its function, with other functions between them. */
static void add_indirect_calls(SymbolCosts *costs, const ContextTree *tree, uint32_t event,
                               const uint32_t *function_of, const bool *is_part)
{
    const Context *const nodes = tree->nodes.items;
    uint32_t *const part_above = mem_alloc(tree->nodes.count, sizeof *part_above);
    for (uint32_t id = 0; id < tree->nodes.count; id++) {
        const uint32_t parent = nodes[id].parent;
        part_above[id] =
            parent == NO_ID || is_part[nodes[parent].frame] ? parent : part_above[parent];
    }
    Cost *const inclusive = mem_alloc(tree->nodes.count, sizeof *inclusive);
    uint32_t *const latest =
        mem_alloc(costs->symbols.count, sizeof *latest); /* by callee, from 1 */
    for (size_t id = tree->nodes.count; id-- > 0;) {
        const Context node = nodes[id];
        inclusive[id] += cost_row(&tree->self_costs, id)[event];
        if (node.parent != NO_ID)
            inclusive[node.parent] += inclusive[id];
        uint32_t above = is_part[node.frame] ? part_above[id] : NO_ID;
        while (above != NO_ID && function_of[nodes[above].frame] != function_of[node.frame])
            above = part_above[above];
        if (above == NO_ID || above == node.parent || nodes[above].frame == node.frame)
            continue;
        uint32_t *const call = &latest[node.frame];
        if (!*call || costs->inner_calls.items[*call - 1].caller != nodes[above].frame) {
            VEC_PUSH(&costs->inner_calls, (InnerCall){nodes[above].frame, node.frame, 0, 0});
            *call = (uint32_t)costs->inner_calls.count;
        }
        costs->inner_calls.items[*call - 1].cost += inclusive[id];
    }
    free(latest);
    free(inclusive);
    free(part_above);
}

SymbolCosts symbol_costs_of(const Profile *profile, uint32_t event, const uint32_t *function_of,
                            bool with_inclusive)
{
    SymbolCosts costs = {0};
    Inclusive inclusive = with_inclusive ? inclusive_compute(profile) : (Inclusive){0};
    VEC_RESERVE(&costs.symbols, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        VEC_PUSH(&costs.symbols,
                 (SymbolCost){id, cost_row(&profile->self_costs, id)[event],
                              with_inclusive ? cost_row(&inclusive.costs, id)[event] : 0, 0});
    for (EdgeId id = 0; id < profile->edges.count; id++) {
        const Edge edge = profile->edges.items[id];
        costs.symbols.items[edge.callee].calls += edge.calls;
        if (edge.caller != edge.callee && function_of[edge.caller] == function_of[edge.callee])
            VEC_PUSH(&costs.inner_calls, (InnerCall){edge.caller, edge.callee, edge.calls,
                                                     cost_row(&profile->edge_costs, id)[event]});
    }
    if (with_inclusive) {
        bool *const is_part = find_parts(profile, function_of);
        add_indirect_calls(&costs, &profile->contexts, event, function_of, is_part);
        for (FunctionId id = 0; id < profile->functions.count; id++)
            if (is_part[id] && inclusive.cycle[id] != NO_ID)
                VEC_PUSH(&costs.inner_calls, (InnerCall){id, id, 0, 0});
        free(is_part);
    }
    inclusive_free(&inclusive);
    return costs;
}

void symbol_costs_free(SymbolCosts *costs)
{
    free(costs->symbols.items);
    free(costs->inner_calls.items);
    *costs = (SymbolCosts){0};
}
