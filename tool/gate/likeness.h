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
} Likeness;

/* Compares two whole benchmarks that were measured. Release the result with likeness_free. */
Likeness likeness_of(const Result *const results[SIDES]);
void likeness_free(Likeness *likeness);

#endif
