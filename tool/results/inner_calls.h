/* How a function's symbols nest, from a result's profile. results.json says that only for symbols
 * of one name, which is not enough once a rename joins others. */
#ifndef IRGRIND_RESULTS_INNER_CALLS_H
#define IRGRIND_RESULTS_INNER_CALLS_H

#include "results/function_costs.h"

/* Makes the inclusive costs and inner calls in `costs`, which are those of `result` for `metric`,
 * exact for the functions of `pairing`. Changes nothing if the profile is gone, is another run's,
 * or has no complete stacks. */
void inner_calls_read(SymbolCosts *costs, const Result *result, const char *metric,
                      const FunctionTable *table, const Pairing *pairing, Side side);

#endif
