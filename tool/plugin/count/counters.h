/* A CounterSet holds the costs of the process, or under --separate-threads of one thread. Generated
 * code finds a run's counter at a fixed offset from its thread's counter base, so changing the set
 * or pausing collection changes only that base. */
#ifndef IRGRIND_PLUGIN_COUNT_COUNTERS_H
#define IRGRIND_PLUGIN_COUNT_COUNTERS_H

#include "count/call_sites.h"
#include "count/events.h"
#include "util/pairmap.h"

typedef struct {
    Context *context;
    Run *run;
    ULong count;
} Cost;

/* All that a CounterSet held. The arrays are reused by the next counters_take_snapshot. */
typedef struct {
    ARRAY(Cost) costs;         /* by function, context and offset */
    ARRAY(Edge) edges;         /* by calling function, context and offset */
    ARRAY(Edge) roots;         /* the edges without a site, by callee */
    ULong total;               /* Ir */
    ULong events[EVENT_KINDS]; /* a vector */
    ULong blocks;              /* executions of runs that end a basic block */
} Snapshot;

/* One counter per run. */
typedef struct {
    ULong *counters;
    UInt size;
} CounterArray;

typedef struct {
    CounterArray array;
    ARRAY(UInt) hot_chunks; /* the parts of the array in which recent snapshots found counts */
    PairMap costs_in_context;
    ARRAY(Cost *) dirty_costs; /* dirty: may have changed since the last snapshot */
    PairMap edges;
    ARRAY(Edge *) dirty_edges;
    ULong blocks; /* of all snapshots so far */
    UInt number;  /* the thread's id, or 0 */
} CounterSet;

/* The set of the thread with that id. Successive threads with one id share it, as in callgrind. */
CounterSet *counter_set_of(ThreadId tid);

/* The set with the next higher number, the first for NULL, or NULL after the last. */
CounterSet *counter_set_after(const CounterSet *set);

/* The base of the counters, with room for every run there is now. For NULL, of counters that
 * nobody reads. The next call may move them. */
ULong *counters_base(CounterSet *set);

/* Adds to a run's counter, in `context` if that is not NULL. `amount` may be negative. */
void counters_add(CounterSet *set, Context *context, Run *run, Long amount);

/* Makes sure that the edge is in the next snapshot. */
static inline void counters_mark_dirty(CounterSet *set, Edge *edge)
{
    if (UNLIKELY(!edge->dirty)) {
        edge->dirty = True;
        ARRAY_PUSH(&set->dirty_edges, edge);
    }
}

/* The edge from `site`, which may be NULL, to `callee`; or NULL if there has been none. */
static inline Edge *counters_find_edge(const CounterSet *set, const Site *site,
                                       const Context *callee)
{
    return pairmap_find(&set->edges, site, (UWord)callee);
}

/* That edge, made if need be. It is marked dirty. */
static inline Edge *counters_edge(CounterSet *set, Site *site, Context *callee)
{
    Edge *edge = counters_find_edge(set, site, callee);
    if (UNLIKELY(!edge)) {
        edge = NEW(Edge);
        *edge = (Edge){.site = site, .callee = callee};
        pairmap_add(&set->edges, site, (UWord)callee, edge);
    }
    counters_mark_dirty(set, edge);
    return edge;
}

/* Moves the set's costs into a snapshot. `expected_total` points to the Ir that it holds, if that
 * is known, which saves looking at counters that did not change. */
const Snapshot *counters_take_snapshot(CounterSet *set, const ULong *expected_total);

#endif
