/* Finds which function of one build is which function of another; docs/diff.md has the rules. */
#ifndef IRGRIND_DIFF_PAIRING_H
#define IRGRIND_DIFF_PAIRING_H

#include "diff/path_pairing.h"
#include "profile/profile.h"

/* Several functions of one side may be one here, as are `f` and `f.cold`. */
typedef struct {
    /* Each has its normalised name, and the file and object that the candidate gives it, if it has
     * it. The strings are the Pairing's own. */
    VEC(Function) functions;
    uint32_t *ids[SIDES];   /* for each function of a side, its index in `functions` */
    uint8_t *kinds[SIDES];  /* and its SymbolKind */
    uint32_t *names[SIDES]; /* and a number that tells apart those which only a rename joins */
    uint32_t *lines[SIDES]; /* and its Function.line */
    uint32_t *row_of; /* for each of `functions`: room for diff_functions, 0 between its calls */
    Interner strings;
} Pairing;

/* Pairs two lists, in time linear in their length. `renames` may be NULL. */
Pairing pairing_of_functions(const Function *base, size_t base_count, const Function *candidate,
                             size_t candidate_count, const Renames *renames);

/* Pairs all functions of two profiles, so that `ids` are indexed by FunctionId. */
Pairing pairing_of_profiles(const Profile *base, const Profile *candidate, const Renames *renames);

/* Frees what `pairing` holds. */
void pairing_free(Pairing *pairing);

#endif
