/* Inclusive costs from recorded stacks. */
#ifndef IRGRIND_PROFILE_STACK_COSTS_H
#define IRGRIND_PROFILE_STACK_COSTS_H

#include "base/error.h"
#include "profile/profile.h"

/* Puts each function in one of `count` groups, as `f` and `f.cold` are one function in the source.
 * With `of` NULL, each is a group of its own. */
typedef struct {
    const uint32_t *of; /* by FunctionId */
    size_t count;
} Grouping;

/* The Grouping that keeps the profile's functions apart. */
static inline Grouping grouping_none(const Profile *profile)
{
    return (Grouping){NULL, profile->functions.count};
}

/* The group of a function. */
static inline uint32_t grouping_of(Grouping grouping, FunctionId function)
{
    return grouping.of ? grouping.of[function] : function;
}

/* Whether the profile has stacks, and each path names every function that was active. Version 1 of
 * the extension left out those between two calls of one function, and --max-contexts leaves out
 * what comes past it. */
bool stacks_are_complete(const Profile *profile);

/* Whether they are complete, count the event, and name functions as the rest of the profile does,
 * which has f'caller and f'2 under --separate-callers and --separate-recs. */
bool stacks_give_inclusive(const Profile *profile, uint32_t event);

/* For each context, its cost with that of its descendants; for free(). */
Cost *stacks_totals(const Profile *profile, uint32_t event);

/* For each context, the nearest ancestor whose function is in the same group, or NO_ID; for free().
 * Takes linear time. */
uint32_t *stacks_enclosing(const Profile *profile, Grouping grouping);

/* Adds the costs and calls of a tree of contexts to the profile's functions and edges, at the line
 * where each function is defined, if that is known. Fails as builder.h says. */
bool stacks_add_function_costs(Profile *profile, const ContextTree *tree, Error *error);

#endif
