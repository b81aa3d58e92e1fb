#include "diff/calltree_diff.h"

#include "diff/pairing.h"

#include <stdlib.h>

typedef VEC(Function) Functions;

static Functions functions_of(const CallTree *tree)
{
    Functions functions = {0};
    VEC_EACH (frame, &tree->frames)
        if (frame->kind <= FRAME_INLINED)
            VEC_PUSH(&functions, (Function){.object = frame->object,
                                            .file = frame->file,
                                            .line = frame->line,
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
            frame = (Frame){frame.kind, paired->name, paired->object, paired->file,
                            function_line(paired)};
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

/* Edges do not tell how the symbols of one frame nest, so such a frame gets the most that either
 * its nodes or one of its symbols has. */
static void take_edge_totals(CallTree *both, const CallTree *tree, const Pairing *pairing,
                             Side side)
{
    uint32_t *const frames = shared_frames(both, tree, pairing, side);
    uint32_t *const symbols = mem_alloc(both->frames.count, sizeof *symbols);
    for (size_t i = 0; i < tree->frames.count; i++)
        symbols[frames[i]]++;
    for (size_t i = 0; i < tree->edge_totals.count; i++) {
        FrameTotal *const shared = &both->edge_totals.items[frames[i]];
        Cost *const total = side == SIDE_BASE ? &shared->base_total : &shared->total;
        if (symbols[frames[i]] == 1 || tree->edge_totals.items[i].total > *total)
            *total = tree->edge_totals.items[i].total;
    }
    free(symbols);
    free(frames);
}

CallTree calltree_diff(const CallTree *base, const CallTree *candidate, const Renames *renames)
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
    both.lacks_callers = base->lacks_callers || candidate->lacks_callers;
    if (base->edge_totals.count || candidate->edge_totals.count) {
        both.edge_totals.items = calltree_frame_totals(&both);
        both.edge_totals.count = both.edge_totals.capacity = both.frames.count;
        take_edge_totals(&both, candidate, &pairing, SIDE_CANDIDATE);
        take_edge_totals(&both, base, &pairing, SIDE_BASE);
    }
    pairing_free(&pairing);
    free(before.items);
    free(after.items);
    return both;
}
