/* What the profiles tell of limited functions that were inlined. Results know only symbols. */
#ifndef IRGRIND_GATE_INLINING_H
#define IRGRIND_GATE_INLINING_H

#include "diff/change.h"
#include "results/results.h"

typedef struct Inlining Inlining;

/* Reads the profiles of both results, where they exist. Call inlining_free. */
Inlining *inlining_read(const Result *const results[SIDES], const Renames *renames);

/* Releases it, which may be NULL. */
void inlining_free(Inlining *inlining);

/* Appends the names that match `pattern` of the functions that the candidate has inlined. */
void inlining_list(const Inlining *inlining, const char *pattern, StrVec *names);

/* A function's symbols and inlined copies together. */
typedef struct {
    char *where; /* "into main at a.c:12", for free(); NULL if no copy ran on either side */
    const char *obstacle; /* why its cost is not known; else NULL */
    Change change;        /* its inclusive instructions, without a `function` */
} InlinedChange;

/* For the function of that normalised name. */
InlinedChange inlining_compare(const Inlining *inlining, const char *name);

#endif
