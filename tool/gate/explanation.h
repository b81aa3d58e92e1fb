/* Why a benchmark's count changed: by function, and by call path. */
#ifndef IRGRIND_GATE_EXPLANATION_H
#define IRGRIND_GATE_EXPLANATION_H

#include "gate/results.h"
#include "profile/change.h"

/* Zeroed, it explains nothing. */
typedef struct {
    bool known; /* both sides have their functions' costs */
    Pairing pairing;
    Changes self;      /* ranked; the deltas add up to the benchmark's, under the first seed */
    Changes inclusive; /* a row for every function, changed or not */
} Explanation;

/* Compares the function costs that two results carry. An error leaves nothing to free. */
bool explanation_make(Explanation *explanation, const Results *const runs[SIDES],
                      const Result *const results[SIDES], const Renames *renames, Error *error);

/* Frees what `explanation` holds. */
void explanation_free(Explanation *explanation);

/* Reads both results' profiles, with their stacks. Fails, with the profiles NULL, if either is
 * gone, unreadable or of another run. Release each with profile_free. */
bool explanation_profiles(Profile *profiles[SIDES], const Result *const results[SIDES],
                          Error *error);

#endif
