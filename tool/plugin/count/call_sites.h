/* The instructions that leave a function, and the edges that they have made. */
#ifndef IRGRIND_PLUGIN_COUNT_CALL_SITES_H
#define IRGRIND_PLUGIN_COUNT_CALL_SITES_H

#include "count/runs.h"

typedef struct Site Site;

/* The calls from one site to one callee, in one ledger, since it was last emptied. */
typedef struct {
    ULong calls;
    ULong inclusive;
    Site *site; /* NULL for the entry to a thread or a signal handler */
    Context *callee;
    Bool dirty; /* among its ledger's edges that changed */
} Edge;

struct Site {
    /* What transfers.c remembers of the last transfer, to make the next without a lookup. */
    Addr target;
    ULong epoch;
    Edge *edge;
    struct Node *caller_node, *callee_node;
    Function *callee;
    UInt callee_id; /* of edge->callee */

    Bool is_call;
    Addr return_to; /* the run-time address after the instruction */
    Context *caller;
    Run *run;             /* takes the cost of PLT stubs and skipped functions; knows the place */
    UWord counter_offset; /* where its counter is in a bank, for generated code to load */
};

/* The site at `offset` of `caller`. Sites are never freed. */
Site *site_at(Context *caller, Addr offset);

/* A site that takes lent cost for which no caller is known. */
Site *site_unknown(void);

#endif
