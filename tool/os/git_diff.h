/* The differences between two lists of lines, as git finds them. */
#ifndef IRGRIND_OS_GIT_DIFF_H
#define IRGRIND_OS_GIT_DIFF_H

#include "base/error.h"
#include "base/strvec.h"

#include <stdint.h>

/* `count[0]` lines of the old list from index `first[0]` gave way to `count[1]` of the new one. */
typedef struct {
    uint32_t first[2], count[2];
} Hunk;

typedef VEC(Hunk) Hunks;

/* Appends the hunks in order. Between them, the lists agree. No line may hold a newline. Needs no
 * repository, and heeds none of the user's settings. */
bool git_diff(Hunks *hunks, const StrVec lists[2], Error *error);

#endif
