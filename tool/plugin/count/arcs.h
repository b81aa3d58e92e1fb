/* A write-back cache of the costs of calls, for the direct engine while stacks are recorded. Each
 * call is charged to an edge, to the callee's node and against the caller's, which all lie apart.
 * An *arc* gathers that for the calls from one site to one target in one context, in one cache
 * line.
 *
 * Like a site's own cache, it also spares looking up the callee, so it may hold only what lasts.
 * Generated code finds an arc by a hash of its first three members. It is in that slot, or in the
 * other of its pair. */
#ifndef IRGRIND_PLUGIN_COUNT_ARCS_H
#define IRGRIND_PLUGIN_COUNT_ARCS_H

#include "count/call_sites.h"
#include "count/context_tree.h"

typedef struct {
    const Site *site; /* NULL in an empty slot */
    Node *caller;
    Addr target;

    Edge *edge;
    Node *node;
    ULong calls, time; /* that have yet to be charged */
    UInt return_code;  /* as its site's */
    Bool is_inner;     /* the callee is open already, so the time is no part of the edge's */
} Arc;

/* A table that outgrew the processor's second cache would cost more than it saves. */
enum { ARC_SLOTS = 1 << 13 };

extern Arc arcs[ARC_SLOTS];

/* These move or remove arcs, so no frame may hold one. They call nothing of the core's. */

/* Frees a slot, for the caller to fill. */
void arcs_make_room(Arc *slot);

/* Charges and removes all. Call before reading the cost of an edge or a node. */
void arcs_clear(void);

/* The same, and empties every site's cache. Call when edges or callees may no longer hold. */
void arcs_clear_with_sites(void);

/* Call when the site's `return_to` or `fixed_target` changes, on which any arcs of its rest. */
void arcs_note_change(const Site *site);

#endif
