/* The judgement of one benchmark. */
#ifndef IRGRIND_GATE_RULES_H
#define IRGRIND_GATE_RULES_H

#include "diff/hot_path.h"
#include "gate/attribution.h"
#include "gate/seeds.h"

/* In the order of the report. */
typedef enum {
    OUTCOME_ERROR, /* not measured, or missing from the candidate */
    OUTCOME_REGRESSED,
    OUTCOME_ACCEPTED, /* a regression that was acknowledged */
    OUTCOME_IMPROVED,
    OUTCOME_NEW,
    OUTCOME_MISSING, /* and allowed to be */
    OUTCOME_WITHIN,  /* changed by no more than its threshold or its sweep */
    OUTCOME_UNCHANGED,
    OUTCOMES
} Outcome;

/* One lower-case word, such as "regressed"; also the value in JSON. */
const char *outcome_name(Outcome outcome);

/* Zeroed, it allows nothing. */
typedef struct {
    StrVec accepted; /* names or globs; each also covers the benchmark's NAME/LABELs */
    bool allow_missing, allow_mismatch;
    Renames renames;
} Policy;

/* Whether `accepted`, one of a Policy's, covers the benchmark. */
bool policy_covers(const char *accepted, const char *name);

typedef struct {
    const char *name;
    const Result *results[SIDES]; /* NULL where it is absent */
    bool measured[SIDES];
    Outcome outcome;
    SeedComparison seeds; /* only the counts of the measured sides, unless both are */
    StrVec reasons;       /* for an error or a regression; may have several lines each */
    StrVec notes;         /* what else the reader should know */
    StrVec unpinned;      /* why either side's count may not repeat */
    Changes functions;    /* an Explanation's `self`; none if it is within its limits */
    HotPath hot_path;     /* see verdict_find_hot_paths */
} Finding;

/* Judges a benchmark that at least one of the explainer's runs has. It must outlive the finding. */
Finding finding_judge(Explainer *explainer, const Result *const results[SIDES],
                      const Policy *policy);

/* Whether both sides were measured. */
static inline bool finding_is_compared(const Finding *finding)
{
    return finding->measured[SIDE_BASE] && finding->measured[SIDE_CANDIDATE];
}

/* The median change in percent of the base's median; 0 unless it was compared. */
double finding_percent(const Finding *finding);

/* Frees what `finding` holds. */
void finding_free(Finding *finding);

#endif
