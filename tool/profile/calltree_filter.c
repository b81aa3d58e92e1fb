#include "profile/calltree_filter.h"

#include "base/glob.h"

#include <stdlib.h>

static bool matches(const char *glob, const Frame *frame)
{
    return frame->kind <= FRAME_SCOPE && glob_match(glob, frame->name);
}

static bool any_matches(const StrVec *globs, const Frame *frame)
{
    VEC_EACH (glob, globs)
        if (matches(*glob, frame))
            return true;
    return false;
}

bool filter_is_empty(const Filter *filter)
{
    return filter->focus.count == 0 && filter->hide.count == 0;
}

bool filter_focuses_on(const Filter *filter, const Frame *frame)
{
    return filter->focus.count == 0 || any_matches(&filter->focus, frame);
}

bool filter_hides(const Filter *filter, const Frame *frame)
{
    return any_matches(&filter->hide, frame);
}

const char *filter_next_unmatched(const Filter *filter, const CallTree *tree, size_t *next)
{
    while (*next < filter->focus.count + filter->hide.count) {
        const size_t i = (*next)++;
        const char *const glob = i < filter->focus.count
                                     ? filter->focus.items[i]
                                     : filter->hide.items[i - filter->focus.count];
        size_t frame = 0;
        while (frame < tree->frames.count && !matches(glob, &tree->frames.items[frame]))
            frame++;
        if (frame == tree->frames.count)
            return glob;
    }
    return NULL;
}

typedef enum { OUTSIDE_FOCUS, ABOVE_FOCUS, IN_FOCUS } FocusState;

static FocusState *find_focus(const CallTree *tree, const Filter *filter)
{
    bool *const wanted = mem_alloc(tree->frames.count, sizeof *wanted);
    for (size_t i = 0; i < tree->frames.count; i++)
        wanted[i] = filter_focuses_on(filter, &tree->frames.items[i]);
    FocusState *const states = mem_alloc(tree->nodes.count, sizeof *states);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        if (!wanted[node->frame] && states[node->parent] != IN_FOCUS)
            continue;
        states[i] = IN_FOCUS;
        for (uint32_t up = node->parent; !states[up]; up = tree->nodes.items[up].parent)
            states[up] = ABOVE_FOCUS;
    }
    free(wanted);
    return states;
}

/* Gives a hidden node's own cost to `caller`, or to a label if that is no function. */
static void charge_to_caller(CallTree *tree, uint32_t caller, TreeNode amounts)
{
    amounts.calls = 0;
    const TreeNode node = tree->nodes.items[caller];
    if (tree->frames.items[node.frame].kind <= FRAME_SCOPE)
        calltree_add(tree, node.parent, node.frame, amounts);
    else if (amounts.self || amounts.base_self)
        calltree_add(tree, caller, calltree_named_frame(tree, FRAME_LABEL, HIDDEN_LABEL), amounts);
}

CallTree calltree_filter(const CallTree *tree, const Filter *filter)
{
    CallTree kept = calltree_like(tree);
    bool *const hidden = mem_alloc(tree->frames.count, sizeof *hidden);
    for (size_t i = 0; i < tree->frames.count; i++)
        hidden[i] = filter_hides(filter, &tree->frames.items[i]);
    FocusState *const states = find_focus(tree, filter);
    uint32_t *const copies = mem_alloc(tree->nodes.count, sizeof *copies);
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        TreeNode node = tree->nodes.items[i];
        if (states[i] == OUTSIDE_FOCUS)
            continue;
        if (states[i] == ABOVE_FOCUS)
            node.self = node.base_self = 0;
        copies[i] = copies[node.parent];
        if (hidden[node.frame])
            charge_to_caller(&kept, copies[i], node);
        else
            copies[i] = calltree_add(&kept, copies[i], node.frame, node);
    }
    free(copies);
    free(states);
    free(hidden);
    calltree_finish(&kept);
    return kept;
}

CallTree calltree_below(const CallTree *tree, uint32_t node)
{
    CallTree kept = calltree_like(tree);
    const TreeNode *const nodes = &tree->nodes.items[node];
    const uint32_t count = nodes->end - node;
    /* Added in preorder, each copy has its original's distance from `node` for a number. */
    for (uint32_t i = 1; i < count; i++)
        calltree_add(&kept, nodes[i].parent - node, nodes[i].frame, nodes[i]);
    calltree_finish(&kept);
    return kept;
}

CallTree calltree_prune(const CallTree *tree, Cost least)
{
    CallTree kept = calltree_like(tree);
    const uint32_t label = calltree_named_frame(&kept, FRAME_LABEL, "(smaller calls)");
    uint32_t *const copies = mem_alloc(tree->nodes.count, sizeof *copies);
    for (uint32_t i = 1; i < tree->nodes.count;) {
        const TreeNode node = tree->nodes.items[i];
        if (node_weight(&node) >= least) {
            copies[i++] = calltree_add(&kept, copies[node.parent], node.frame, node);
            continue;
        }
        if (node_weight(&node) > 0)
            calltree_add(&kept, copies[node.parent], label,
                         (TreeNode){.self = node.total, .base_self = node.base_total});
        i = node.end;
    }
    free(copies);
    calltree_finish(&kept);
    return kept;
}

static int compare_costs(const void *left, const void *right)
{
    const Cost a = *(const Cost *)left, b = *(const Cost *)right;
    return COMPARE(b, a);
}

Cost calltree_threshold(const CallTree *tree, size_t count)
{
    if (tree->nodes.count <= count)
        return 0;
    Cost *const weights = mem_alloc(tree->nodes.count, sizeof *weights);
    for (size_t i = 0; i < tree->nodes.count; i++)
        weights[i] = node_weight(&tree->nodes.items[i]);
    qsort(weights, tree->nodes.count, sizeof *weights, compare_costs);
    const Cost least = weights[count] + (weights[count] < INT64_MAX);
    free(weights);
    return least;
}
