/* Finds a side that uses a copy of the project which was built or installed earlier. The other
 * may use that too, and so every change would pass. */
#ifndef IRGRIND_HISTORY_INSTALLED_COPIES_H
#define IRGRIND_HISTORY_INSTALLED_COPIES_H

#include "history/review.h"

/* By the files that one command used. The error lacks a subject. */
bool installed_copies_check(const Review *review, const FileUses *uses, bool counted, Error *error);

/* By the source files that debug information names for the functions of `results`. */
bool installed_copies_check_sources(const Review *review, const Results *results, Error *error);

#endif
