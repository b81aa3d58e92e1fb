/* Inclusive costs from call edges, for any producer's profile. */
#ifndef IRGRIND_PROFILE_INCLUSIVE_H
#define IRGRIND_PROFILE_INCLUSIVE_H

#include "profile/profile.h"

typedef struct {
    /* A row per function: what was spent while it was active. It never exceeds the profile's total
     * (or, for an event with negative costs, the sum of the positive ones). */
    CostTable costs;
    /* Per function: a number shared by functions that call each other in a cycle, or NO_ID. Direct
     * recursion alone makes no cycle. In a cycle, the costs of profiles that irgrind did not record
     * are upper bounds. */
    uint32_t *cycle;
} Inclusive;

/* Takes time linear in functions and edges. */
Inclusive inclusive_compute(const Profile *profile);

/* Releases what inclusive_compute returned. */
void inclusive_free(Inclusive *inclusive);

#endif
