#include "profile/symbol_costs.h"

#include "profile/inclusive.h"

#include <stdlib.h>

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
    inclusive_free(&inclusive);
    for (EdgeId id = 0; id < profile->edges.count; id++) {
        const Edge edge = profile->edges.items[id];
        costs.symbols.items[edge.callee].calls += edge.calls;
        if (edge.caller != edge.callee && function_of[edge.caller] == function_of[edge.callee])
            VEC_PUSH(&costs.inner_calls, (InnerCall){edge.caller, edge.callee, edge.calls,
                                                     cost_row(&profile->edge_costs, id)[event]});
    }
    return costs;
}

void symbol_costs_free(SymbolCosts *costs)
{
    free(costs->symbols.items);
    free(costs->inner_calls.items);
    *costs = (SymbolCosts){0};
}
