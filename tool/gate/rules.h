/* The rules by which one benchmark passes or fails. */
#ifndef IRGRIND_GATE_RULES_H
#define IRGRIND_GATE_RULES_H

#include "diff/hot_path.h"
#include "gate/attribution.h"
#include "gate/growth.h"
#include "gate/likeness.h"
#include "gate/seeds.h"

#include <string.h>

/* In the order of the report. */
typedef enum {
    OUTCOME_ERROR, /* not measured, or missing from the candidate */
    OUTCOME_REGRESSED,
    OUTCOME_ACCEPTED, /* a regression that was acknowledged */
    OUTCOME_IMPROVED,
    OUTCOME_NEW,
    OUTCOME_MISSING, /* and allowed to be */
    OUTCOME_WITHIN,  /* changed by no more than its threshold, or than its seeds move it */
    OUTCOME_UNCHANGED,
    OUTCOMES
} Outcome;

/* One lower-case word, such as "regressed"; also the value in JSON. */
const char *outcome_name(Outcome outcome);

/* Zeroed, it allows nothing. */
typedef struct {
    StrVec accepted; /* names or globs; each also covers the benchmark's labels */
    bool allow_missing, allow_mismatch;
    Renames renames;
} Policy;

/* Whether `accepted`, one of a Policy's, covers the benchmark. */
bool policy_covers(const char *accepted, const Result *result);

/* A name, and what each run has under it. */
typedef struct {
    const Result *results[SIDES]; /* NULL where it is absent; not both are */
    bool skipped_by_base;         /* which has it in its suite, but did not run it */
    bool stands_for_cases; /* the base's failure is judged with the candidate's cases instead */
} ResultPair;

typedef struct {
    const char *name;
    const Result *results[SIDES]; /* NULL where it is absent */
    bool measured[SIDES];
    Outcome outcome;
    /* Of instructions; only the counts of the measured sides, unless both are. */
    SeedComparison seeds;
    /* What the limits on instructions were held against, and the same comparison for that. It is
     * METRIC_STEADY if both sides have that alike. */
    const char *judged_by;
    SeedComparison judged;
    StrVec reasons;     /* for an error or a regression; may have several lines each */
    StrVec notes;       /* what else the reader should know */
    Likeness likeness;  /* of a whole benchmark that was compared */
    StrVec unpinned;    /* why either side's count may not repeat */
    StrVec outside;     /* those of them that neither side met in its counted region */
    const char *metric; /* the first with that outcome, which the next three explain */
    Changes functions;  /* by self cost, ranked; none if it is within its limits */
    HotPath hot_path;   /* see verdict_find_hot_paths */
    Growth growth;      /* likewise */
} Finding;

/* Judges a benchmark of the attribution's runs, which must outlive the finding. */
Finding finding_judge(Attribution *attribution, const ResultPair *pair, const Policy *policy);

/* The candidate's result if there is one, else the base's. */
static inline const Result *finding_result(const Finding *finding)
{
    return finding->results[finding->results[SIDE_CANDIDATE] ? SIDE_CANDIDATE : SIDE_BASE];
}

/* Whether both sides were measured. */
static inline bool finding_is_compared(const Finding *finding)
{
    return finding->measured[SIDE_BASE] && finding->measured[SIDE_CANDIDATE];
}

/* Whether it is the judged number that the finding explains, and not a further metric. */
static inline bool finding_explains_judged(const Finding *finding)
{
    return strcmp(finding->metric, finding->judged_by) == 0;
}

/* The part of the change in instructions that was set aside, and not judged. */
static inline int64_t finding_layout(const Finding *finding)
{
    return cost_delta(finding->judged.delta.median, finding->seeds.delta.median);
}

/* The median change of the judged number, in percent of the base's median; 0 unless it was
 * compared. */
double finding_percent(const Finding *finding);

/* Compares one of the candidate's metrics with the base's. False unless both have it alike. */
bool finding_compare_metric(const Finding *finding, const Metric *metric, SeedComparison *seeds);

/* Frees what `finding` holds. */
void finding_free(Finding *finding);

#endif
