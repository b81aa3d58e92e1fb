/* The gate's verdict on two commits of a history, by the limits of today's suite. */
#ifndef IRGRIND_HISTORY_JUDGE_H
#define IRGRIND_HISTORY_JUDGE_H

#include "gate/verdict.h"
#include "history/workspace.h"

/* Today's benchmarks, as far as they are selected. */
typedef struct {
    const RunOptions *options;
    Selection selection;
    Interner names; /* of those; then any that were looked for */
} Judge;

/* The suite and the options must outlive it. Call judge_free. */
Judge judge_new(const Suite *suite, const RunOptions *options);
void judge_free(Judge *judge);

/* Whether a result of that name is of a selected benchmark, or a selected case. */
bool judge_covers(Judge *judge, const char *name);

/* The limits of a result that it covers, for limits_free. A function may be younger than a commit,
 * so its limit need not match. */
Limits judge_limits(Judge *judge, const char *name);

/* Gives the results those limits in place of their own. */
void judge_set_limits(Judge *judge, Results *results);

/* A digest of all the limits, for free(). */
char *judge_digest(const Judge *judge);

/* As verdict_judge. A `max` that the base is over already is no fault of the candidate's, and is
 * left out. The results end as they were. */
Verdict judge_commits(Results *base, Results *candidate);

/* Why the two counts of a finding that was compared say nothing of the code, for free(); NULL if
 * they do. */
char *judge_find_break(const Verdict *verdict, const Finding *finding);

#endif
