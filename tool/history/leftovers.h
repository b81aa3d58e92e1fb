/* Files that an earlier build left in the checkout, and that git does not ignore. Only the
 * candidate has them, and its build may take them for up to date. What gives one away is that the
 * base's commands make it. */
#ifndef IRGRIND_HISTORY_LEFTOVERS_H
#define IRGRIND_HISTORY_LEFTOVERS_H

#include "history/review.h"

/* Whether the candidate's commands took an untracked file at `relative` as they found it. */
bool leftovers_was_taken(const Review *candidate, const char *relative);

/* Fails if the base's commands made such a file. Call while the base is still the copy. */
bool leftovers_check(const Review *candidate, const Review *base, const char *title, Error *error);

#endif
