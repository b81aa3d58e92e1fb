/* Whether two results measured the same work: by their definitions, and by what they printed. */
#ifndef IRGRIND_GATE_LIKENESS_H
#define IRGRIND_GATE_LIKENESS_H

#include "diff/path_pairing.h"
#include "results/results.h"

/* Zeroed, it means that they did. */
typedef struct {
    char *differences;   /* between the definitions, with a line for each key; or NULL */
    bool counted_alike;  /* in spite of those, since the base was counted by the candidate's */
    char *warning;       /* a sentence, if the count fell far and the output changed; or NULL */
    bool has_new_errors; /* with a warning: it is the standard error that changed */
    bool ignores_change; /* the base counts about the same by either definition */
    bool sources_differ; /* one count is `reported`, and the other is not */
    bool files_differ;   /* that the command names */
    bool data_differs;   /* or else any of the project's, and the count fell */
    char *other_files;   /* a line for each that differs outside the project; or NULL */
    const char
        *new_failure; /* of a process of the candidate's, and of none of the base's; or NULL */
    const char
        *old_failure; /* of a process on both sides, if it may have kept the work from being done */
    bool has_new_doubt; /* among the candidate's */
} Likeness;

/* Compares two whole benchmarks that were measured. Release the result with likeness_free. */
Likeness likeness_of(const Result *const results[SIDES]);
void likeness_free(Likeness *likeness);

/* A sentence on why a count that did not regress cannot pass all the same; or NULL. */
const char *likeness_doubt(const Likeness *likeness, bool changed, bool improved);

#endif
