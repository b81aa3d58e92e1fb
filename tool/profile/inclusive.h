/* Inclusive costs, for any producer's profile: from its stacks where those give them, else from its
 * call edges. */
#ifndef IRGRIND_PROFILE_INCLUSIVE_H
#define IRGRIND_PROFILE_INCLUSIVE_H

#include "profile/stack_costs.h"

typedef struct {
    /* A row per group: what was spent while any of its functions was active. It never exceeds the
     * profile's total (or, for an event with negative costs, the sum of the positive ones). */
    CostTable costs;
    /* Per group: a number shared by groups that call each other in a cycle, or NO_ID. Direct
     * recursion alone makes no cycle. In a cycle, edges give only an upper bound for a group of
     * several functions, and for a profile that irgrind did not record. */
    uint32_t *cycle;
} Inclusive;

/* Takes time linear in functions, edges and contexts. */
Inclusive inclusive_of_groups(const Profile *profile, Grouping grouping);

/* The same, with a group for each function. */
static inline Inclusive inclusive_compute(const Profile *profile)
{
    return inclusive_of_groups(profile, grouping_none(profile));
}

/* Releases what either returned. */
void inclusive_free(Inclusive *inclusive);

#endif
