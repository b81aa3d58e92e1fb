/* Each benchmark's counts, steps and drift over a range of stored commits. */
#ifndef IRGRIND_HISTORY_SERIES_TIMELINE_H
#define IRGRIND_HISTORY_SERIES_TIMELINE_H

#include "history/series/steps.h"
#include "os/git_log.h"

#define NO_COUNT INT64_C(-1)

/* One metric of a benchmark. */
typedef struct {
    const char *metric;
    int64_t *counts;     /* for each commit: the median over the seeds, or NO_COUNT */
    int64_t first, last; /* of those */
    int64_t drift;       /* the sum of the changes that are neither a step nor a break */
} Series;

typedef struct {
    size_t base, commit; /* the commits between have no count of the benchmark */
    json_t *verdict;     /* one of those that steps_between gives */
} Step;

typedef struct {
    const char *name;
    VEC(Series) series;           /* instructions first; none if it was never counted */
    VEC(Step) steps;              /* and breaks, oldest first */
    size_t latest;                /* the last commit that counted it */
    bool has_drifted;             /* the gate would fail the drift as one change */
    const char *judged;           /* the metric by which it would or would not */
    size_t failures, last_failed; /* commits at which it failed, and the last of them */
    char *failure;                /* why it did there */
} Track;

typedef struct {
    const Commits *commits;
    char **errors;           /* for each: why it has no results, or NULL */
    size_t counted, missing; /* commits with results, and those that are not in the store */
    VEC(Track) tracks;
    Interner texts;
} Timeline;

/* `commits` must outlive it. Call timeline_free either way. */
bool timeline_read(Timeline *timeline, const Workspace *workspace, const Commits *commits,
                   const char *store, Error *error);

/* The series of that metric, or NULL. */
const Series *track_series(const Track *track, const char *metric);

/* The series that a step is judged by. It has counts at both of its commits. */
const Series *track_step_series(const Track *track, const Step *step);

/* Whether the gate would have failed it. */
bool step_is_regression(const Step *step);

/* Whether the counts before and after it cannot be compared. */
bool step_is_break(const Step *step);

/* Frees what `timeline` holds. */
void timeline_free(Timeline *timeline);

#endif
