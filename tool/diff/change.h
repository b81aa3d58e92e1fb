/* A cost on two sides: the row of every comparison. */
#ifndef IRGRIND_DIFF_CHANGE_H
#define IRGRIND_DIFF_CHANGE_H

#include "diff/pairing.h"

typedef struct {
    const Function *function; /* one of a Pairing's */
    bool on[SIDES];           /* false on one side for what is new or removed */
    Cost cost[SIDES];
    int64_t calls[SIDES];
    const char *file;     /* for a line of the function, else NULL */
    uint32_t line[SIDES]; /* that line, or where a script function is defined; else 0 */
    /* Of a line, where they are known; else NULL. */
    const char *project_file; /* its file, from the project's root */
    const char *inlined;      /* the inlined function that it belongs to */
    const char *text;
} Change;

typedef VEC(Change) Changes;

/* The candidate's cost less the base's. Saturates, which takes negative costs near 2^63. */
Cost cost_delta(Cost base, Cost candidate);

/* The same in percent of the base; infinite for a change from nothing. */
double cost_percent(Cost base, Cost candidate);

/* cost_delta of a row. */
static inline Cost change_delta(const Change *change)
{
    return cost_delta(change->cost[SIDE_BASE], change->cost[SIDE_CANDIDATE]);
}

/* The side that a row is shown as: the candidate, unless only the base has it. */
static inline Side change_shown_side(const Change *change)
{
    return change->on[SIDE_CANDIDATE] ? SIDE_CANDIDATE : SIDE_BASE;
}

/* Whether either side knows the row's line. */
static inline bool change_has_line(const Change *change)
{
    return change->line[SIDE_BASE] || change->line[SIDE_CANDIDATE];
}

/* Adds a cost, which is not negative, to one side of a row. Saturates. */
static inline void change_add_cost(Change *change, Side side, Cost cost)
{
    if (__builtin_add_overflow(change->cost[side], cost, &change->cost[side]))
        change->cost[side] = INT64_MAX;
}

/* Negative if `a` ranks before `b`: by the size of the change, then growth first, then by name. */
int change_order(const Change *a, const Change *b);

/* Drops the rows whose cost is the same, and those of unnamed code that only moved. Sorts the
 * others by change_order. `items` must be its own allocation, which shrinks and may move. */
void changes_rank(Changes *changes);

#endif
