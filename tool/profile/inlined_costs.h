/* The inclusive cost of a function whose calls the compiler inlined, in part or all. */
#ifndef IRGRIND_PROFILE_INLINED_COSTS_H
#define IRGRIND_PROFILE_INLINED_COSTS_H

#include "profile/profile.h"

/* Says which parts of a profile are the function. */
typedef struct {
    const bool *symbols; /* by FunctionId */
    const bool *calls;   /* by the index of an inlined call */
} InlinedFunctionParts;

/* What its inlined copies add to the inclusive cost of its symbols. */
typedef struct {
    bool has_run;
    Cost cost;        /* in instructions: their own, and those of the calls that they made */
    bool may_overlap; /* one may have run while another, or a symbol, was active */
    /* Of the costliest block of any, if it has run. */
    FunctionId holder;
    const InlinedCall *call;
} InlinedCost;

/* Takes time linear in the profile, which needs KEEP_BLOCKS and KEEP_CODE. */
InlinedCost inlined_cost_of(const Profile *profile, InlinedFunctionParts parts);

#endif
