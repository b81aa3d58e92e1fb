/* Why a benchmark's count changed: by function, and by call path. */
#ifndef IRGRIND_GATE_ATTRIBUTION_H
#define IRGRIND_GATE_ATTRIBUTION_H

#include "diff/change.h"
#include "profile/calltree.h"
#include "results/results.h"

/* Two runs, and the pairing of their function tables. */
typedef struct {
    const Results *runs[SIDES];
    Pairing pairing;
    const Renames *renames; /* by which they were paired */
} Attribution;

typedef struct {
    bool known;   /* both sides have their functions' costs; else there are no rows */
    Changes self; /* ranked; the deltas add up to the metric's, under the first seed */
    /* Inclusive costs, as CostKind says: the same row for every function, changed or not. There are
     * none unless a function has a limit. */
    Changes at_least, at_most;
} FunctionChanges;

/* Compares the function costs that two results carry for the metric of `limits`, which both have,
 * in time linear in those. The rows point into `attribution`. Call function_changes_free either
 * way. */
bool attribution_functions(FunctionChanges *changes, Attribution *attribution,
                           const Result *const results[SIDES], const MetricLimits *limits,
                           Error *error);
void function_changes_free(FunctionChanges *changes);

/* The differential call tree of a metric in both results' profiles, for calltree_free. Fails,
 * leaving nothing to free, if either profile is gone, unreadable or of another run. */
bool attribution_calltree(CallTree *tree, const Result *const results[SIDES], const char *metric,
                          const Renames *renames, Error *error);

#endif
