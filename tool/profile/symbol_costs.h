/* What each symbol of a profile cost, for one event: all that a diff of functions needs, and what
 * results.json keeps of a profile. */
#ifndef IRGRIND_PROFILE_SYMBOL_COSTS_H
#define IRGRIND_PROFILE_SYMBOL_COSTS_H

#include "profile/profile.h"

typedef struct {
    FunctionId symbol;
    Cost self, inclusive;
    int64_t calls;
} SymbolCost;

/* What a symbol cost while another was active that is the same function in the source, as `f.cold`
 * and `f` are. `calls` are the direct ones. Where stacks were not complete, some of that cost may
 * be missing for a symbol on a cycle of calls, which is then its own caller here. */
typedef struct {
    FunctionId caller, callee;
    int64_t calls;
    Cost cost;
} InnerCall;

typedef struct {
    VEC(SymbolCost) symbols;
    VEC(InnerCall) inner_calls;
    bool lacks_inner_calls; /* they were not recorded */
    /* They were recorded for the symbols of each normalised name, before any pairing said which
     * symbols are one function. */
    bool grouped_by_name;
} SymbolCosts;

/* Symbols with the same number in `function_of`, which has an item for each, are one function.
 * Without `with_inclusive`, which takes most of the time, inclusive costs are 0. Inner calls by way
 * of other functions are found only in a profile that keeps stacks. */
SymbolCosts symbol_costs_of(const Profile *profile, uint32_t event, const uint32_t *function_of,
                            bool with_inclusive);
void symbol_costs_free(SymbolCosts *costs);

#endif
