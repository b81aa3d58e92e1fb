#include "profile/calltree_filter.h"

#include "base/glob.h"
#include "diff/pairing.h"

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

/* Gives a hidden node's own cost to `heir`, or to a label if that is no function. */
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
    return (a < b) - (a > b);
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

typedef VEC(Function) Functions;

static Functions functions_of(const CallTree *tree)
{
    Functions functions = {0};
    VEC_EACH (frame, &tree->frames)
        if (frame->kind <= FRAME_INLINED)
            VEC_PUSH(&functions, (Function){.object = frame->object,
                                            .file = frame->file,
                                            .name = frame->name,
                                            .inlined = frame->kind == FRAME_INLINED});
    return functions;
}

/* For each frame of one side, the frame that stands for it in `both`. */
static uint32_t *shared_frames(CallTree *both, const CallTree *tree, const Pairing *pairing,
                               Side side)
{
    uint32_t *const frames = mem_alloc(tree->frames.count, sizeof *frames);
    const uint32_t *id = pairing->ids[side];
    for (size_t i = 0; i < tree->frames.count; i++) {
        Frame frame = tree->frames.items[i];
        if (frame.kind <= FRAME_INLINED) {
            const Function *const paired = &pairing->functions.items[*id++];
            frame = (Frame){frame.kind, paired->name, paired->object, paired->file};
        }
        frames[i] = calltree_frame(both, frame);
    }
    return frames;
}

static void add_side(CallTree *both, const CallTree *tree, const Pairing *pairing, Side side)
{
    uint32_t *const frames = shared_frames(both, tree, pairing, side);
    uint32_t *const copies = mem_alloc(tree->nodes.count, sizeof *copies);
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode node = tree->nodes.items[i];
        const TreeNode as_base = {.base_self = node.self};
        /* `f` calling `f.cold`, or `f'2`, is one frame once they are paired. */
        const TreeNode above = both->nodes.items[copies[node.parent]];
        const uint32_t parent =
            above.frame == frames[node.frame] ? above.parent : copies[node.parent];
        copies[i] =
            calltree_add(both, parent, frames[node.frame], side == SIDE_BASE ? as_base : node);
    }
    if (side == SIDE_CANDIDATE)
        VEC_EACH (frame, &tree->frame_of)
            VEC_PUSH(&both->frame_of, frames[*frame]);
    free(copies);
    free(frames);
}

CallTree calltree_compare(const CallTree *base, const CallTree *candidate, const Renames *renames)
{
    const Functions before = functions_of(base), after = functions_of(candidate);
    Pairing pairing =
        pairing_of_functions(before.items, before.count, after.items, after.count, renames);
    const CallDetail detail = base->detail < candidate->detail ? base->detail : candidate->detail;
    CallTree both = calltree_new(candidate->unit, detail);
    both.differential = true;
    add_side(&both, candidate, &pairing, SIDE_CANDIDATE);
    add_side(&both, base, &pairing, SIDE_BASE);
    calltree_finish(&both);
    pairing_free(&pairing);
    free(before.items);
    free(after.items);
    return both;
}
