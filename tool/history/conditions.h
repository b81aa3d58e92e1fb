/* All that decided what a commit counted. A base that was built by last month's compiler, or under
 * other flags, would blame the candidate for that, or excuse it. */
#ifndef IRGRIND_HISTORY_CONDITIONS_H
#define IRGRIND_HISTORY_CONDITIONS_H

#include "history/review.h"

/* Records, each of a kind's letter and a name, a NUL, a state and a NUL. Free `items`. */
typedef Bytes Conditions;

/* The processor, the kernel and the user, as text that is only good for comparing; for free(). */
char *describe_machine(void);

/* What is known before a commit is measured: the machine, the options, and how the working tree was
 * measured just now, of which `candidate` and `results` tell. Call while that is still the copy. */
Conditions conditions_of_run(const Review *candidate, const Results *results);

/* Those of `run`, and all that the reviewed side used: its files, variables and history. Call while
 * it is still the copy. */
Conditions conditions_of_side(const Conditions *run, const Review *side, const char *commit);

/* What keeps `stored` from holding for the commit with `tree` under `run`, which is `candidate`'s,
 * as "the variable CC changed", for free(). NULL if nothing does. */
char *conditions_find_change(const Conditions *stored, const Conditions *run,
                             const Review *candidate, const Tree *tree, const char *commit);

#endif
