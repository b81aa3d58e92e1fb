/* Files that an earlier build left in the checkout, and that git does not ignore. Only the
 * candidate has them, and its build may take them for up to date. What gives one away is that the
 * base's commands make a file of that name. */
#ifndef IRGRIND_HISTORY_LEFTOVERS_H
#define IRGRIND_HISTORY_LEFTOVERS_H

#include "history/review.h"

/* The untracked files, as from the top, whose old contents the candidate's commands may have read.
 */
StrVec leftovers_suspected(const Review *candidate);

/* An untracked file that the candidate's commands took as they found it, and that stands for the
 * one which another side makes at `relative`; or NULL. */
const char *leftovers_find(const Review *candidate, const char *relative);

/* Fails if the base's commands made such a file. Call while the base is still the copy. */
bool leftovers_check(const Review *candidate, const Review *base, const char *title, Error *error);

#endif
