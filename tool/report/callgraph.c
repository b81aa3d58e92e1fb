#include "report/callgraph.h"

#include "profile/inclusive.h"

#include <stdlib.h>

static CallGraphEdge *edge_between(CallGraph *graph, uint32_t caller, uint32_t callee)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &graph->index, &graph->edges, hash_mix(caller, callee),
                         known->caller == caller && known->callee == callee,
                         (CallGraphEdge){.caller = caller, .callee = callee});
    return &graph->edges.items[id];
}

static void add_call(CallGraph *graph, uint32_t caller, const TreeNode *node, bool outermost)
{
    const Cost total = outermost ? node->total : 0, base_total = outermost ? node->base_total : 0;
    CallGraphNode *const function = &graph->nodes[node->frame];
    function->present = true;
    function->calls += node->calls;
    function->total += total;
    function->base_total += base_total;
    if (!graph->nodes[caller].present)
        return;
    CallGraphEdge *const edge = edge_between(graph, caller, node->frame);
    edge->calls += node->calls;
    edge->cost += total;
    edge->base_cost += base_total;
}

static void add_tree(CallGraph *graph, const CallTree *tree)
{
    bool *const outermost = calltree_outermost(tree);
    uint32_t *const holders = mem_alloc(tree->nodes.count, sizeof *holders); /* frames */
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        const FrameKind kind = calltree_frame_at(tree, i)->kind;
        if (kind == FRAME_THREAD)
            continue;
        const uint32_t above = holders[node->parent];
        const bool held = kind == FRAME_INLINED && graph->nodes[above].present;
        holders[i] = held ? above : node->frame;
        graph->nodes[holders[i]].self += node->self;
        graph->nodes[holders[i]].base_self += node->base_self;
        if (!held)
            add_call(graph, above, node, outermost[i]);
    }
    free(holders);
    free(outermost);
}

static void take_inclusive_costs(CallGraph *graph, const Report *report)
{
    Inclusive inclusive = inclusive_compute(report->profile);
    for (size_t i = 0; i < report->profile->functions.count; i++)
        graph->nodes[report->tree.frame_of.items[i]].total =
            cost_row(&inclusive.costs, i)[report->event];
    inclusive_free(&inclusive);
}

static void take_edges(CallGraph *graph, const Report *report)
{
    const Profile *const profile = report->profile;
    const bool estimated = report->tree.detail == CALLS_EDGES;
    if (estimated) {
        take_inclusive_costs(graph, report);
        graph->edges.count = 0;
        index_free(&graph->index);
    }
    for (size_t i = 0; i < profile->edges.count; i++) {
        const uint32_t caller = report->tree.frame_of.items[profile->edges.items[i].caller];
        const uint32_t callee = report->tree.frame_of.items[profile->edges.items[i].callee];
        graph->nodes[caller].present = graph->nodes[callee].present = true;
        CallGraphEdge *const edge = edge_between(graph, caller, callee);
        edge->calls = profile->edges.items[i].calls;
        /* Callgrind counts a recursive call's cost at every level. */
        if (estimated && caller != callee)
            edge->cost = cost_row(&profile->edge_costs, i)[report->event];
    }
}

CallGraph callgraph_of(const Report *report)
{
    CallGraph graph = {.nodes = mem_alloc(report->tree.frames.count, sizeof(CallGraphNode))};
    add_tree(&graph, &report->tree);
    if (filter_is_empty(&report->options->filter) && !report->tree.differential)
        take_edges(&graph, report);
    return graph;
}

void callgraph_free(CallGraph *graph)
{
    free(graph->nodes);
    free(graph->edges.items);
    index_free(&graph->index);
}
