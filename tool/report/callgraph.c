#include "report/callgraph.h"

#include "profile/inclusive.h"

#include <stdlib.h>

static Link *link_between(Ledger *ledger, uint32_t caller, uint32_t callee)
{
    const uint64_t hash = hash_mix(caller, callee);
    uint32_t id;
    for (IndexProbe probe = index_probe(&ledger->index, hash); index_next(&probe, &id);)
        if (ledger->links.items[id].caller == caller && ledger->links.items[id].callee == callee)
            return &ledger->links.items[id];
    id = index_add(&ledger->index, hash, ledger->links.count);
    VEC_PUSH(&ledger->links, (Link){.caller = caller, .callee = callee});
    return &ledger->links.items[id];
}

static void add_call(Ledger *ledger, uint32_t caller, const TreeNode *node, bool outermost)
{
    const Cost total = outermost ? node->total : 0, base_total = outermost ? node->base_total : 0;
    Account *const account = &ledger->accounts[node->frame];
    account->present = true;
    account->calls += node->calls;
    account->total += total;
    account->base_total += base_total;
    if (!ledger->accounts[caller].present)
        return;
    Link *const link = link_between(ledger, caller, node->frame);
    link->calls += node->calls;
    link->cost += total;
    link->base_cost += base_total;
}

static void add_tree(Ledger *ledger, const CallTree *tree)
{
    bool *const outermost = calltree_outermost(tree);
    uint32_t *const holders = mem_alloc(tree->nodes.count, sizeof *holders); /* frames */
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        const FrameKind kind = calltree_frame_at(tree, i)->kind;
        if (kind == FRAME_THREAD)
            continue;
        const uint32_t above = holders[node->parent];
        const bool held = kind == FRAME_INLINED && ledger->accounts[above].present;
        holders[i] = held ? above : node->frame;
        ledger->accounts[holders[i]].self += node->self;
        ledger->accounts[holders[i]].base_self += node->base_self;
        if (!held)
            add_call(ledger, above, node, outermost[i]);
    }
    free(holders);
    free(outermost);
}

static void take_inclusive_costs(Ledger *ledger, const Report *report)
{
    Inclusive inclusive = inclusive_compute(report->profile);
    for (size_t i = 0; i < report->profile->functions.count; i++)
        ledger->accounts[report->tree.frame_of.items[i]].total =
            cost_row(&inclusive.costs, i)[report->event];
    inclusive_free(&inclusive);
}

static void take_edges(Ledger *ledger, const Report *report)
{
    const Profile *const profile = report->profile;
    const bool estimated = report->tree.detail == CALLS_EDGES;
    if (estimated) {
        take_inclusive_costs(ledger, report);
        ledger->links.count = 0;
        index_free(&ledger->index);
    }
    for (size_t i = 0; i < profile->edges.count; i++) {
        const uint32_t caller = report->tree.frame_of.items[profile->edges.items[i].caller];
        const uint32_t callee = report->tree.frame_of.items[profile->edges.items[i].callee];
        ledger->accounts[caller].present = ledger->accounts[callee].present = true;
        Link *const link = link_between(ledger, caller, callee);
        link->calls = profile->edges.items[i].calls;
        /* Callgrind counts a recursive call's cost at every level. */
        if (estimated && caller != callee)
            link->cost = cost_row(&profile->edge_costs, i)[report->event];
    }
}

Ledger ledger_of(const Report *report)
{
    Ledger ledger = {.accounts = mem_alloc(report->tree.frames.count, sizeof(Account))};
    add_tree(&ledger, &report->tree);
    if (filter_is_empty(&report->options->filter) && !report->tree.differential)
        take_edges(&ledger, report);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    free(ledger->accounts);
    free(ledger->links.items);
    index_free(&ledger->index);
}
