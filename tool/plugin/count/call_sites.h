/* The instructions that leave a function, and the edges that they have made. */
#ifndef IRGRIND_PLUGIN_COUNT_CALL_SITES_H
#define IRGRIND_PLUGIN_COUNT_CALL_SITES_H

#include "count/runs.h"

typedef struct Site Site;

/* The calls from one site to one callee, in one CounterSet, since its last snapshot. */
typedef struct {
    ULong calls;
    ULong inclusive;
    ULong *events; /* inclusive too; NULL stands for zeros */
    Site *site;    /* NULL for the entry to a thread or a signal handler */
    Context *callee;
    Span span;  /* the callee's, at run time, for generated code; see site_cache_edge */
    Bool dirty; /* is among its CounterSet's dirty_edges */
} Edge;

/* Not 0, which programs do call. Generated code has it as an immediate. */
#define NO_TARGET ((Addr)-0x5173c0deL)

struct Site {
    /* A cache of the last transfer, so that the same one needs no lookup. See transfers.c. */
    Addr target; /* or NO_TARGET, and then caller_node is NULL */
    Edge *edge;
    struct Node *caller_node, *callee_node;
    Function *callee;
    UInt depth_offset; /* in bytes, of the depth of edge->callee */
    UInt callee_hash;  /* for generated code to load */

    Bool is_call;
    UInt return_code;  /* where the direct engine goes for a return to `return_to`, or 0 */
    Addr return_to;    /* the run-time address after the instruction */
    Addr fixed_target; /* for generated code that leaves out a call's target */
    Context *caller;
    Run *run;             /* its RUN_CALL_SITE, which also holds its offset */
    Run **event_runs;     /* by Event, its RUN_EVENTs for skipped code; NULL until there is one */
    UWord counter_offset; /* of that run's counter, in bytes, for generated code to load */
    Site *next_cached;    /* NULL unless it has had a target since sites_clear_caches */
};

/* Puts an edge in the site's cache, with what follows from it. */
static inline void site_cache_edge(Site *site, Edge *edge)
{
    site->edge = edge;
    site->depth_offset = edge->callee->depth_id * sizeof(UInt);
    site->callee = edge->callee->function;
    site->callee_hash = function_hash(site->callee);
    const Addr bias = site->callee->object->bias;
    edge->span = (Span){site->callee->span.start + bias, site->callee->span.end + bias};
}

/* Says which target the site's cache is for. It calls nothing. */
void site_cache_target(Site *site, Addr target);

/* Empties the cache of every site. For arcs_clear_with_sites. */
void sites_clear_caches(void);

/* Sets every site's `return_code` to 0. */
void sites_forget_return_codes(void);

/* The site at `offset` of `caller`. Sites are never freed. */
Site *site_at(Context *caller, Addr offset);

/* The site that is charged for skipped code whose caller is unknown. */
Site *site_unknown(void);

#endif
