/* Finds the first commit at which a benchmark is over its limits against a good one. */
#ifndef IRGRIND_HISTORY_BISECT_H
#define IRGRIND_HISTORY_BISECT_H

#include "history/judge.h"
#include "history/sequence.h"

/* Where some benchmarks first regress. The numbers index a Bisection's `commits`. */
typedef struct {
    size_t before, after; /* all between these were skipped */
    StrVec benchmarks;
} Culprit;

typedef struct {
    WorkspaceOptions options;
    Workspace workspace;
    Sequence sequence;
    Commits commits;       /* the good one, and then the first parents up to the bad one */
    Measured *measured;    /* for each; zeroed unless it was tried */
    VEC(Culprit) culprits; /* oldest first */
    StrVec errors;         /* a sentence for each benchmark that could not be judged */
} Bisection;

/* `good` and `bad` are as git_resolve takes them. Call bisection_free either way. */
bool bisect(Bisection *bisection, const char *good, const char *bad, WorkspaceOptions options,
            Error *error);

/* The verdict on two commits that have results. */
Verdict bisection_judge(const Bisection *bisection, size_t base, size_t candidate);

/* Frees what `bisection` holds, and removes the copies. */
void bisection_free(Bisection *bisection);

#endif
