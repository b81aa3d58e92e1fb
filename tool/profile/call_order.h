/* Orders a call graph so that callers come before callees, as far as its cycles allow. */
#ifndef IRGRIND_PROFILE_CALL_ORDER_H
#define IRGRIND_PROFILE_CALL_ORDER_H

#include "profile/profile.h"

typedef struct {
    FunctionId *functions; /* in order */
    uint32_t *place;       /* per function: its index in `functions` */
    bool *in_cycle;        /* per function */
    double *weight;        /* per edge: its cost, or a tiny one if it has none */
    Groups callers;        /* the edges, by callee */
} CallOrder;

/* Only edges within a cycle can go backward. There, the next function is always the one that has
 * the greatest share of its callers placed, by weight. Takes O(edges log edges). */
CallOrder call_order(const Profile *profile, uint32_t event);

/* Releases what call_order returned. */
void call_order_free(CallOrder *order);

#endif
