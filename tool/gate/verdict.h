/* The verdict on a whole suite: its benchmarks' findings, and whether the sides are comparable. */
#ifndef IRGRIND_GATE_VERDICT_H
#define IRGRIND_GATE_VERDICT_H

#include "gate/rules.h"

typedef enum { VERDICT_PASS, VERDICT_REGRESSION, VERDICT_ERROR } VerdictStatus;

/* A part of the fingerprint that differs. */
typedef struct {
    const char *key;
    const char *benchmark; /* NULL when it is the whole run's */
    const char *values[SIDES];
} Mismatch;

typedef struct {
    VerdictStatus status;
    const Policy *policy;
    Attribution attribution;
    VEC(Finding) findings; /* by outcome, then by the size of the change */
    size_t counts[OUTCOMES];
    size_t unpinned; /* findings that are not fully pinned */
    size_t warnings; /* findings whose likeness has one */
    VEC(Mismatch) mismatches;
    StrVec errors; /* of the comparison as a whole */
    StrVec notes;
} Verdict;

/* The results and the policy must outlive the verdict. Reads profiles only for the limits on
 * functions. */
Verdict verdict_judge(const Results *base, const Results *candidate, const Policy *policy);

/* Finds the call path and the lines that grew most, for the regressions whose profiles exist: for
 * `all`, or for as many of the worst as is quick. */
void verdict_find_hot_paths(Verdict *verdict, bool all);

/* Adds the candidate's standard error, where its file exists, to each warning. */
void verdict_quote_errors(Verdict *verdict);

/* The finding of that name, or NULL. */
const Finding *verdict_finding(const Verdict *verdict, const char *name);

/* Frees what `verdict` holds. */
void verdict_free(Verdict *verdict);

#endif
