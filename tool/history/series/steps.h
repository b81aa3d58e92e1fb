/* Where the gate would not have passed over the change from one stored commit to another. Judging
 * takes their whole results, so the outcome is kept in the store. */
#ifndef IRGRIND_HISTORY_SERIES_STEPS_H
#define IRGRIND_HISTORY_SERIES_STEPS_H

#include "history/judge.h"

#define STATUS_BREAK "break" /* in place of an outcome's name */

/* A commit that has results in the store. */
typedef struct {
    const char *id;
    char *digest;       /* of its counts */
    json_t *conditions; /* as in those */
} StoredCommit;

/* Start with the first three, and call step_finder_free. */
typedef struct {
    const char *store;
    Judge *judge;
    char *limits; /* from judge_digest */
    /* The candidate of one pair is the base of the next. */
    const char *loaded_id;
    Results loaded;
} StepFinder;

/* A new object, by benchmark, of objects with `status`, `metric`, `reasons`, `notes` and
 * `functions`, as docs/history.md describes them. The first two are sure to be texts. */
json_t *steps_between(StepFinder *finder, const StoredCommit *base, const StoredCommit *candidate,
                      Error *error);

/* Frees what `finder` holds. */
void step_finder_free(StepFinder *finder);

#endif
