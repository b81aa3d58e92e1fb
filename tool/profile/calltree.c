#include "profile/calltree.h"

#include <stdlib.h>
#include <string.h>

CallTree calltree_new(const char *unit, CallDetail detail)
{
    CallTree tree = {.detail = detail};
    tree.unit = intern_string(&tree.strings, unit);
    const uint32_t frame = calltree_named_frame(&tree, FRAME_LABEL, "all");
    VEC_PUSH(&tree.nodes, (TreeNode){.frame = frame});
    return tree;
}

CallTree calltree_like(const CallTree *model)
{
    CallTree tree = calltree_new(model->unit, model->detail);
    tree.differential = model->differential;
    tree.lacks_callers = model->lacks_callers;
    for (size_t i = 1; i < model->frames.count; i++) {
        const Frame frame = model->frames.items[i];
        const bool borrowed = frame.kind <= FRAME_INLINED && !model->differential;
        if (borrowed)
            VEC_PUSH(&tree.frames, frame);
        else
            calltree_frame(&tree, frame);
    }
    VEC_EACH (frame, &model->frame_of)
        VEC_PUSH(&tree.frame_of, *frame);
    return tree;
}

uint32_t calltree_function_frame(CallTree *tree, Function function)
{
    const FrameKind kind = function.inlined ? FRAME_INLINED : FRAME_FUNCTION;
    VEC_PUSH(&tree->frames, (Frame){kind, function.name, function.object, function.file,
                                    function_line(&function)});
    return (uint32_t)tree->frames.count - 1;
}

uint32_t calltree_frame(CallTree *tree, Frame frame)
{
    frame = (Frame){frame.kind, intern_string(&tree->strings, frame.name),
                    intern_string(&tree->strings, frame.object),
                    intern_string(&tree->strings, frame.file), frame.line};
    const uint64_t hash =
        hash_mix(hash_mix(interned_number(frame.name), interned_number(frame.object)),
                 interned_number(frame.file));
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &tree->frame_index, &tree->frames, hash,
                         known->kind == frame.kind && known->name == frame.name &&
                             known->object == frame.object && known->file == frame.file,
                         frame);
    return id;
}

uint32_t calltree_named_frame(CallTree *tree, FrameKind kind, const char *name)
{
    return calltree_frame(tree, (Frame){kind, name, "", "", 0});
}

uint32_t calltree_add(CallTree *tree, uint32_t parent, uint32_t frame, TreeNode amounts)
{
    const uint32_t depth = tree->nodes.items[parent].depth + 1;
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &tree->node_index, &tree->nodes, hash_mix(parent, frame),
                         known->parent == parent && known->frame == frame,
                         (TreeNode){.parent = parent, .frame = frame, .depth = depth});
    TreeNode *const node = &tree->nodes.items[id];
    node->calls += amounts.calls;
    node->self += amounts.self;
    node->base_self += amounts.base_self;
    return id;
}

static int compare_siblings(const void *left, const void *right, void *context)
{
    const CallTree *const tree = context;
    const TreeNode *const a = &tree->nodes.items[*(const uint32_t *)left];
    const TreeNode *const b = &tree->nodes.items[*(const uint32_t *)right];
    if (node_weight(a) != node_weight(b))
        return COMPARE(node_weight(b), node_weight(a));
    const int order = strcmp(tree->frames.items[a->frame].name, tree->frames.items[b->frame].name);
    return order ? order : COMPARE(a->frame, b->frame);
}

/* Sums totals, and leaves in each `end` the size of the subtree. Parents precede children. */
static void sum_upward(CallTree *tree)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        TreeNode *const node = &tree->nodes.items[i];
        node->total += node->self;
        node->base_total += node->base_self;
        node->end++;
        if (i == TREE_ROOT)
            break;
        TreeNode *const parent = &tree->nodes.items[node->parent];
        parent->total += node->total;
        parent->base_total += node->base_total;
        parent->end += node->end;
    }
}

static uint32_t parent_of(const void *tree, uint32_t node)
{
    return node == TREE_ROOT ? NO_ID : ((const CallTree *)tree)->nodes.items[node].parent;
}

/* Each node's place in preorder. */
static uint32_t *preorder_places(CallTree *tree)
{
    const size_t count = tree->nodes.count;
    Groups children = groups_make(count, count, parent_of, tree);
    uint32_t *const places = mem_alloc(count, sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        group_sort(&children, i, compare_siblings, tree);
        uint32_t place = places[i] + 1;
        GROUP_EACH (child, &children, i) {
            places[*child] = place;
            place += tree->nodes.items[*child].end;
        }
    }
    groups_free(&children);
    return places;
}

void calltree_finish(CallTree *tree)
{
    index_free(&tree->node_index);
    sum_upward(tree);
    uint32_t *const places = preorder_places(tree);
    TreeNode *const sorted = mem_alloc(tree->nodes.count, sizeof *sorted);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        TreeNode node = tree->nodes.items[i];
        node.parent = places[node.parent];
        node.end += places[i];
        sorted[places[i]] = node;
    }
    free(places);
    free(tree->nodes.items);
    tree->nodes.items = sorted;
    tree->nodes.capacity = tree->nodes.count;
}

void calltree_free(CallTree *tree)
{
    free(tree->nodes.items);
    free(tree->frames.items);
    free(tree->frame_of.items);
    free(tree->edge_totals.items);
    interner_free(&tree->strings);
    index_free(&tree->node_index);
    index_free(&tree->frame_index);
    *tree = (CallTree){0};
}

bool *calltree_outermost(const CallTree *tree)
{
    bool *const outermost = mem_alloc(tree->nodes.count, sizeof *outermost);
    uint32_t *const active_until = mem_alloc(tree->frames.count, sizeof *active_until);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        outermost[i] = i >= active_until[node->frame];
        if (outermost[i])
            active_until[node->frame] = node->end;
    }
    free(active_until);
    return outermost;
}

FrameTotal *calltree_frame_totals(const CallTree *tree)
{
    FrameTotal *const totals = mem_alloc(tree->frames.count, sizeof *totals);
    bool *const outermost = calltree_outermost(tree);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        totals[node->frame].total += outermost[i] ? node->total : 0;
        totals[node->frame].base_total += outermost[i] ? node->base_total : 0;
    }
    free(outermost);
    return totals;
}

char *frame_title(const Frame *frame)
{
    if (object_is_script(frame->object) && frame->line)
        return mem_printf("%s (%s:%u)", frame->name, path_title(frame->file), frame->line);
    if (object_is_script(frame->object))
        return mem_printf("%s (%s)", frame->name, path_title(frame->file));
    return mem_printf("%s%s", *frame->name ? frame->name : UNKNOWN_NAME,
                      frame->kind == FRAME_INLINED ? INLINED_MARK : "");
}

const char *path_title(const char *path)
{
    const char *const slash = strrchr(path, '/');
    const char *const last = slash ? slash + 1 : path;
    return *last ? last : UNKNOWN_NAME;
}
