/* Why a benchmark's count changed: by function, and by call path. */
#ifndef IRGRIND_GATE_ATTRIBUTION_H
#define IRGRIND_GATE_ATTRIBUTION_H

#include "diff/change.h"
#include "profile/calltree.h"
#include "results/results.h"

/* Pairs the functions of two runs once, for all of their benchmarks. */
typedef struct {
    const Results *runs[SIDES];
    Pairing pairing;
    bool *is_piece[SIDES]; /* for each function of a run: whether it is an f.cold or the like */
    uint32_t *row_of;      /* for each of the pairing's: scratch, 0 between calls */
} Explainer;

/* The runs must outlive the explainer. Release it with explainer_free. */
Explainer explainer_new(const Results *base, const Results *candidate, const Renames *renames);
void explainer_free(Explainer *explainer);

/* Both are empty unless both sides have their functions' costs. Free their `items`. */
typedef struct {
    Changes self;      /* ranked; the deltas add up to the benchmark's, under the first seed */
    Changes inclusive; /* a row for every function, changed or not */
} Explanation;

/* Compares the function costs that two results carry, in time linear in those. The rows point into
 * `explainer`. An error leaves them empty. */
bool explanation_make(Explanation *explanation, Explainer *explainer,
                      const Result *const results[SIDES], Error *error);

/* The differential call tree of both results' profiles, for calltree_free. Fails, leaving nothing
 * to free, if either profile is gone, unreadable or of another run. */
bool attribution_calltree(CallTree *tree, const Result *const results[SIDES],
                          const Renames *renames, Error *error);

#endif
