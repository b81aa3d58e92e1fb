/* Finds which line of a source file is which line of its next version. */
#ifndef IRGRIND_DIFF_LINE_PAIRING_H
#define IRGRIND_DIFF_LINE_PAIRING_H

#include "diff/path_pairing.h"
#include "profile/sources.h"

/* For each line of the base, from 0, the index of the candidate's that it has become, or NO_ID. No
 * two have the same. For free(); NULL if git could not be run. docs/diff.md has the rules. */
uint32_t *lines_pair(const SourceLines *const lines[SIDES]);

#endif
