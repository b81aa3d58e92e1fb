#include "results/inner_calls.h"

#include "profile/stack_costs.h"
#include "results/result_profile.h"

#include <stdlib.h>
#include <string.h>

/* A table's paths may start at the project's root, where a profile's are absolute. */
static bool is_same_path(const char *in_profile, const char *in_table)
{
    const size_t whole = strlen(in_profile), end = strlen(in_table);
    return end <= whole && strcmp(in_profile + whole - end, in_table) == 0 &&
           (end == whole || in_profile[whole - end - 1] == '/');
}

static uint64_t hash_symbol(const char *name, Cost self)
{
    return hash_mix(hash_bytes(name, strlen(name)), (uint64_t)self);
}

/* Sets, for each function of the profile, its place among the symbols, or NO_ID for one that cost
 * nothing. False unless each symbol is found once. */
static bool find_symbols(uint32_t *places, const Profile *profile, uint32_t event,
                         const SymbolCosts *costs, const FunctionTable *table)
{
    Index index = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Cost self = cost_row(&profile->self_costs, id)[event];
        index_add(&index, hash_symbol(profile->functions.items[id].name, self), id);
        places[id] = NO_ID;
    }
    uint32_t matches = 1;
    for (uint32_t i = 0; matches == 1 && i < costs->symbols.count; i++) {
        const SymbolCost *const cost = &costs->symbols.items[i];
        const Function *const symbol = &table->list.items[cost->symbol];
        IndexProbe probe = index_probe(&index, hash_symbol(symbol->name, cost->self));
        matches = 0;
        for (FunctionId id; index_next(&probe, &id);) {
            const Function *const function = &profile->functions.items[id];
            if (places[id] == NO_ID && strcmp(function->name, symbol->name) == 0 &&
                cost_row(&profile->self_costs, id)[event] == cost->self &&
                is_same_path(function->file, symbol->file) &&
                is_same_path(function->object, symbol->object)) {
                places[id] = i;
                matches++;
            }
        }
    }
    index_free(&index);
    return matches == 1;
}

static void replace_costs(SymbolCosts *costs, const Profile *profile, uint32_t event,
                          const uint32_t *places, const Pairing *pairing, Side side)
{
    SymbolCost *const symbols = costs->symbols.items;
    uint32_t *const function_of = mem_alloc(profile->functions.count, sizeof *function_of);
    uint32_t unpaired = (uint32_t)pairing->functions.count;
    for (FunctionId id = 0; id < profile->functions.count; id++)
        function_of[id] =
            places[id] == NO_ID ? unpaired++ : pairing->ids[side][symbols[places[id]].symbol];
    SymbolCosts exact = symbol_costs_of(profile, event, function_of, true);
    VEC_EACH (cost, &exact.symbols)
        if (places[cost->symbol] != NO_ID)
            symbols[places[cost->symbol]].inclusive = cost->inclusive;
    costs->inner_calls.count = 0;
    VEC_EACH (call, &exact.inner_calls)
        VEC_PUSH(&costs->inner_calls,
                 (InnerCall){symbols[places[call->caller]].symbol,
                             symbols[places[call->callee]].symbol, call->calls, call->cost});
    costs->lacks_inner_calls = costs->grouped_by_name = false;
    symbol_costs_free(&exact);
    free(function_of);
}

void inner_calls_read(SymbolCosts *costs, const Result *result, const char *metric,
                      const FunctionTable *table, const Pairing *pairing, Side side)
{
    Error ignored;
    uint32_t event;
    Profile *const profile = result_read_stacks(result, metric, &event, &ignored);
    if (profile && stacks_give_inclusive(profile, event)) {
        uint32_t *const places = mem_alloc(profile->functions.count, sizeof *places);
        if (find_symbols(places, profile, event, costs, table))
            replace_costs(costs, profile, event, places, pairing, side);
        free(places);
    }
    profile_free(profile);
}
