/* A report's costs by function, and by pair of caller and callee. Inlined code counts toward
 * the function that holds it, as it does in the profile's lines and edges. */
#ifndef IRGRIND_REPORT_CALLGRAPH_H
#define IRGRIND_REPORT_CALLGRAPH_H

#include "report/report.h"

typedef struct {
    bool present; /* it is a function that the report has, or stands in for some */
    int64_t calls;
    Cost self, total;
    Cost base_self, base_total;
} CallGraphNode;

typedef struct {
    uint32_t caller, callee; /* frames */
    int64_t calls;
    Cost cost, base_cost;
} CallGraphEdge;

typedef struct {
    CallGraphNode *nodes; /* per frame of the report's tree */
    VEC(CallGraphEdge) edges;
    Index index;
} CallGraph;

/* Adds up a tree. */
CallGraph callgraph_of_tree(const CallTree *tree);

/* The same for a report's. Unless it is filtered or differential, the profile's edges then correct
 * what the tree lacks: recursive calls, and the true costs where its stacks are an estimate or
 * leave out callers. */
CallGraph callgraph_of(const Report *report);

/* What those leave out: the inlined frames, and the edges that lead to or from one. */
CallGraph callgraph_of_inlined(const CallTree *tree);

/* Releases what one of those returned. */
void callgraph_free(CallGraph *graph);

#endif
