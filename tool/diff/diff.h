/* What changed between two profiles or two results, function by function. */
#ifndef IRGRIND_DIFF_DIFF_H
#define IRGRIND_DIFF_DIFF_H

#include "diff/change.h"
#include "profile/symbol_costs.h"

/* The two inclusive kinds differ only where it is not known how a function's symbols nest. Where a
 * rename joins them, they give the least and the most that the function can have grown. */
typedef enum {
    COSTS_SELF,
    COSTS_INCLUSIVE_AT_LEAST, /* a fragment such as `f.part.0` is taken to run inside `f` */
    COSTS_INCLUSIVE_AT_MOST,  /* it is taken to run outside, but for its inner calls */
} CostKind;

/* Adds up each side's symbols by the function that `pairing` makes of them. Gives a row for each
 * function that either side has, changed or not, in time linear in the symbols. Free `items`. */
Changes diff_functions(Pairing *pairing, const SymbolCosts sides[SIDES], CostKind kind);

/* Zeroed, it compares self costs of Ir, or else of the base's first event that both have. */
typedef struct {
    const char *event;
    bool inclusive;
    const Renames *renames;
} DiffOptions;

typedef struct {
    const Profile *profiles[SIDES];
    uint32_t events[SIDES];
    DiffOptions options; /* with the event filled in */
    Cost total[SIDES];
    Pairing pairing;
    Changes functions; /* changed or not */
} Diff;

/* Takes time linear in the profiles, which must outlive `diff`, as must what `options` points to.
 * Fails, leaving nothing to free, if they do not share the event or lack the calls it needs. */
bool diff_profiles(Diff *diff, const Profile *base, const Profile *candidate, DiffOptions options,
                   Error *error);

/* The functions that changed, ranked. Unless they are inclusive, their deltas add up to the
 * total's. Free `items`. */
Changes diff_ranked(const Diff *diff);

/* Frees what `diff` holds. */
void diff_free(Diff *diff);

#endif
