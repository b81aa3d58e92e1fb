/* Finds where the compiler inlined the functions that a suite names. The plugin knows only symbols,
 * so `collect` misses a call that was inlined.
 *
 * Such a copy may never run, or run while another match is active. So where there is one, the
 * benchmark is counted once more without `collect`, to see whether the copy then costs more. */
#ifndef IRGRIND_BENCH_INLINED_COPIES_H
#define IRGRIND_BENCH_INLINED_COPIES_H

#include "base/strvec.h"
#include "profile/dwarf/debug_cache.h"

/* Ends an error that says where. */
#define INLINED_REMEDY "; mark it noinline, or collect its caller"

typedef struct {
    char *where; /* "check was inlined into main at a.c:12" */
    Cost cost;   /* of its own instructions */
} InlinedCopy;

/* In the order of `where`, each once. */
typedef VEC(InlinedCopy) InlinedCopies;

/* The copies of the functions that match one of the patterns, whether they ran or not, but for
 * those inside another match. It searches the objects of a profile with deferred lines, other than
 * the system's libraries. Costs need KEEP_BLOCKS. Call inlined_copies_free. */
InlinedCopies inlined_copies_find(const Profile *deferred, const StrVec *patterns,
                                  DebugCache *cache, PathMap map);
void inlined_copies_free(InlinedCopies *copies);

/* The copy whose cost in `whole` is furthest above that in `collected`; NULL if none is. */
const InlinedCopy *inlined_copies_missed(const InlinedCopies *collected,
                                         const InlinedCopies *whole);

#endif
