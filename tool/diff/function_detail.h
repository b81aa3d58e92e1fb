/* What changed inside functions: their lines, their callees and their blocks. */
#ifndef IRGRIND_DIFF_FUNCTION_DETAIL_H
#define IRGRIND_DIFF_FUNCTION_DETAIL_H

#include "diff/block_pairing.h"
#include "diff/diff.h"

typedef struct {
    Change whole;
    Changes lines;       /* ranked; their deltas add up to that of the function's self cost */
    Changes callees;     /* ranked; what this function's calls to each cost, inclusively */
    BlockChanges blocks; /* if they were asked for; always of instructions */
    const char *no_code; /* why they could not be compared; else NULL */
} Detail;

/* It points into the Diff's pairing, but not into the profiles. */
typedef struct {
    VEC(Detail) functions; /* those with any change, largest first */
    size_t matched;        /* with or without one */
    bool has_blocks;       /* they were asked for */
    Interner strings;
} Details;

typedef struct {
    const bool *chosen; /* the functions to look into, by their index in the Diff's pairing */
    bool blocks; /* compare those too, and leave the instructions that only moved out of lines */
    /* Read only the source files that the profiles kept. If both kept some, count code from outside
     * the project toward the project's line that it was inlined at. */
    bool project_only;
} DetailOptions;

/* The Keep flags with which the profiles must be read. */
enum { DETAILS_NEED = KEEP_LINES | KEEP_BLOCKS | KEEP_CODE };

/* For DetailOptions.chosen: the functions whose normalised names match `glob`. For free(). */
bool *details_choose(const Diff *diff, const char *glob);

/* `profiles` are the Diff's. They gain the chosen functions' code, where that is still to be had.
 */
Details details_of(const Diff *diff, Profile *const profiles[SIDES], DetailOptions options);

/* Frees what `details` holds. */
void details_free(Details *details);

#endif
