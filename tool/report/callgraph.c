#include "report/callgraph.h"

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
    CallGraphNode *const function = &graph->nodes[node->frame];
    function->present = true;
    function->calls += node->calls;
    /* What stands above a repeated function need not be its caller. */
    if (!outermost)
        return;
    function->total += node->total;
    function->base_total += node->base_total;
    if (!graph->nodes[caller].present)
        return;
    CallGraphEdge *const edge = edge_between(graph, caller, node->frame);
    edge->calls += node->calls;
    edge->cost += node->total;
    edge->base_cost += node->base_total;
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

static void take_edge_totals(CallGraph *graph, const CallTree *tree)
{
    for (size_t i = 0; i < tree->edge_totals.count; i++) {
        graph->nodes[i].total = tree->edge_totals.items[i].total;
        graph->nodes[i].base_total = tree->edge_totals.items[i].base_total;
    }
}

static void take_edges(CallGraph *graph, const Report *report)
{
    const Profile *const profile = report->profile;
    const bool replaces = report->tree.detail == CALLS_EDGES || report->tree.lacks_callers;
    if (replaces) {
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
        if (replaces && caller != callee)
            edge->cost = cost_row(&profile->edge_costs, i)[report->event];
    }
}

CallGraph callgraph_of_tree(const CallTree *tree)
{
    CallGraph graph = {.nodes = mem_alloc(tree->frames.count, sizeof(CallGraphNode))};
    add_tree(&graph, tree);
    take_edge_totals(&graph, tree);
    return graph;
}

CallGraph callgraph_of(const Report *report)
{
    CallGraph graph = callgraph_of_tree(&report->tree);
    if (filter_is_empty(&report->options->filter) && !report->tree.differential)
        take_edges(&graph, report);
    return graph;
}

CallGraph callgraph_of_inlined(const CallTree *tree)
{
    CallGraph graph = {.nodes = mem_alloc(tree->frames.count, sizeof(CallGraphNode))};
    bool *const outermost = calltree_outermost(tree);
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        const bool is_inlined = calltree_frame_at(tree, i)->kind == FRAME_INLINED;
        const FrameKind above = calltree_frame_at(tree, node->parent)->kind;
        if (is_inlined) {
            CallGraphNode *const function = &graph.nodes[node->frame];
            function->present = true;
            function->self += node->self;
            function->total += outermost[i] ? node->total : 0;
        }
        if (outermost[i] && (above == FRAME_INLINED || (above == FRAME_FUNCTION && is_inlined))) {
            CallGraphEdge *const edge =
                edge_between(&graph, tree->nodes.items[node->parent].frame, node->frame);
            edge->calls += node->calls;
            edge->cost += node->total;
        }
    }
    free(outermost);
    return graph;
}

void callgraph_free(CallGraph *graph)
{
    free(graph->nodes);
    free(graph->edges.items);
    index_free(&graph->index);
}
