/* The metrics that are sums of callgrind's events. */
#ifndef IRGRIND_PROFILE_DERIVED_EVENTS_H
#define IRGRIND_PROFILE_DERIVED_EVENTS_H

#include "profile/profile.h"

enum { DERIVED_EVENTS = 4, MAX_TERMS = 9 };

/* An event, and those whose weighted sum it is, by their indices in a profile. */
typedef struct {
    uint32_t event, term_count;
    uint32_t terms[MAX_TERMS];
    Cost weights[MAX_TERMS];
} Formula;

typedef struct {
    Formula items[DERIVED_EVENTS];
    uint32_t count;
} Formulas;

/* Adds to the profile each such event whose terms are among the `count` events of `columns`. */
Formulas derived_events_add(Profile *profile, const uint32_t *columns, uint32_t count);

/* Computes them from the first `*given` costs, which it raises. Fails if one does not fit. */
bool derived_events_compute(const Formulas *formulas, Cost costs[MAX_EVENTS], uint32_t *given);

#endif
