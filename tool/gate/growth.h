/* Where inside its functions a benchmark grew: by source line, and by instruction. */
#ifndef IRGRIND_GATE_GROWTH_H
#define IRGRIND_GATE_GROWTH_H

#include "diff/function_detail.h"
#include "results/results.h"

/* Zeroed, it has no functions. */
typedef struct {
    Details details; /* of the functions that explain it */
    Pairing pairing; /* what those point into */
} Growth;

/* Looks into those of `functions`, which are ranked by their self cost of `event`, that account for
 * much of the growth, and into the project's last function on the call `path`. Finds nothing unless
 * both results' profiles exist and are of their runs. */
Growth growth_find(const Result *const results[SIDES], const Changes *functions, const StrVec *path,
                   const char *event, const Renames *renames);

/* How many of a function's first lines changed enough to show; 0 if none has a number. */
size_t growth_count_lines(const Detail *detail);

/* The same for its blocks. */
size_t growth_count_blocks(const Detail *detail);

/* Frees what `growth` holds. */
void growth_free(Growth *growth);

#endif
