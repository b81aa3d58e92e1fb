/* What changed inside functions: their lines and their callees. */
#ifndef IRGRIND_DIFF_FUNCTION_DETAIL_H
#define IRGRIND_DIFF_FUNCTION_DETAIL_H

#include "diff/diff.h"

typedef struct {
    Change whole;
    Changes lines;   /* ranked; their deltas add up to that of the function's self cost */
    Changes callees; /* ranked; what this function's calls to each cost, inclusively */
} Detail;

typedef struct {
    VEC(Detail) functions; /* those with any change, largest first */
    size_t matched;        /* with or without one */
} Details;

/* Looks into the functions whose normalised names match `glob`. The profiles must have KEEP_LINES.
 */
Details details_of(const Diff *diff, const char *glob);

/* Frees what `details` holds. */
void details_free(Details *details);

#endif
