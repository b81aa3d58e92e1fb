/* A metric's costs by function, which results keep packed, and the table of functions that they
 * share. */
#ifndef IRGRIND_RESULTS_FUNCTION_COSTS_H
#define IRGRIND_RESULTS_FUNCTION_COSTS_H

#include "diff/pairing.h"
#include "profile/symbol_costs.h"
#include "results/results.h"

/* Unpacks the costs of one of `result`'s metrics, whose symbols are numbered as in `table`. There
 * are none if it has none. This takes time, so ask only for benchmarks that need explaining. Call
 * symbol_costs_free either way. */
bool function_costs_unpack(SymbolCosts *costs, const FunctionTable *table, const Result *result,
                           const Metric *metric, Error *error);

/* Packs `costs` into `metric`. Its symbols are numbered as the `count` items of `names`, which are
 * copied to `table`. */
void function_costs_pack(Metric *metric, FunctionTable *table, const SymbolCosts *costs,
                         const Function *names, size_t count);

/* A function as results.json lists it; for free(). */
char *function_table_join(const Function *function);

/* Moves all benchmarks of `from` to the end of `to`, with the functions that they name. */
bool results_move(Results *from, Results *to, Error *error);

/* Pairs the functions of two runs, once for all of their benchmarks. `renames` may be NULL. */
static inline Pairing function_tables_pair(const FunctionTable *base,
                                           const FunctionTable *candidate, const Renames *renames)
{
    return pairing_of_functions(base->list.items, base->list.count, candidate->list.items,
                                candidate->list.count, renames);
}

/* Appends an item of the list `functions` in results.json: "NAME\tFILE\tOBJECT", then
 * "\tLINE" for a script function that has one. */
void function_table_append(FunctionTable *table, const char *joined);

/* Frees what `table` holds. */
void function_table_free(FunctionTable *table);

#endif
