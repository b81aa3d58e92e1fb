#include "count/context_tree.h"

#include "options/options.h"
#include "protocol/extension.h"
#include "util/notes.h"

static ULong node_count;

/* Tables that nodes have outgrown, by the logarithm of their size, each linked through its first
 * slot. */
static void *spare_tables[SLOT_BITS];

static Node **allocate_table(UInt slots)
{
    void **const spare = spare_tables[__builtin_ctz(slots)];
    if (!spare)
        return allocate_permanent(slots * sizeof(Node *));
    spare_tables[__builtin_ctz(slots)] = *spare;
    return VG_(memset)(spare, 0, slots * sizeof(Node *));
}

static Node *link_child(Node *parent, Node *child)
{
    while (!tree_slot(parent, child->function)) {
        Node **const old = parent->children;
        const UInt old_slots = old ? parent->slot_mask + 1U : 0;
        parent->slot_mask = old ? 2 * old_slots - 1 : 0;
        parent->children = allocate_table(parent->slot_mask + 1U);
        for (UInt i = 0; i < old_slots; i++)
            if (old[i])
                link_child(parent, old[i]);
        if (old) {
            old[0] = spare_tables[__builtin_ctz(old_slots)];
            spare_tables[__builtin_ctz(old_slots)] = old;
        }
    }
    return *tree_slot(parent, child->function) = child;
}

static Node *add_child(Node *parent, Function *function)
{
    const SizeT before = options.steady ? -NODE_SURCHARGE_AT : 0;
    const SizeT after = extra_events.count * sizeof(ULong) +
                        (function_is_allocator(function) ? sizeof(Allocations) : 0);
    Node *const node =
        (Node *)((UChar *)allocate_permanent(before + sizeof(Node) + after) + before);
    node->parent = parent;
    node->function = function;
    node->is_below_priced = parent->is_below_priced || function_is_priced(parent->function);
    node->is_below_allocator =
        parent->is_below_allocator || function_is_allocator(parent->function);
    return link_child(parent, node);
}

static Node *merged_child(Node *parent)
{
    static Function *merged;
    if (!merged) {
        merged = function_synthetic(MERGED_CONTEXTS);
        note_warning("more than %lld calling contexts: the rest are merged; raise --max-contexts",
                     options.max_contexts);
    }
    Node *const known = parent->function == merged ? parent : tree_find(parent, merged);
    return known ? known : add_child(parent, merged);
}

static Bool is_on_path(const Node *node, const Function *function)
{
    while (node->parent && node->function != function)
        node = node->parent;
    return node->parent != NULL;
}

/* The node that a repeat of `function` goes below. The interpreter repeats below each script
 * function, and must leave that in place: the last one on a path is the one that is running. */
static Node *above_repeats(Node *node, const Function *function)
{
    if (node->is_repeat && !node->function->object->is_script)
        node = node->parent;
    if (node->is_repeat && node->function->object->is_script && function->object->is_script)
        node = node->parent;
    return node;
}

static Node *enter_uncached(Node *caller, Function *function, Bool may_repeat)
{
    /* Past the limit not even a link is added, so that memory stays bounded. */
    const Bool is_full = node_count == (ULong)options.max_contexts;
    const Bool is_repeat = may_repeat && is_on_path(caller, function);
    Node *const parent = is_repeat ? above_repeats(caller, function) : caller;
    Node *node = parent->function == function ? parent : tree_find(parent, function);
    if (is_full)
        return node ? node : merged_child(caller);
    if (!node) {
        node_count++;
        node = add_child(parent, function);
        node->is_repeat = is_repeat;
    }
    return tree_find(caller, function) ? node : link_child(caller, node);
}

Node *tree_enter(Tree *tree, Node *parent, Function *function, Bool may_repeat)
{
    Node *const known = tree_find(parent, function);
    Node *const node = known ? known : enter_uncached(parent, function, may_repeat);
    if (!node->number)
        tree_mark_dirty(tree, node);
    return node;
}

void tree_mark_dirty(Tree *tree, Node *node)
{
    const SizeT first = tree->dirty.count;
    for (; node->parent && !node->number; node = node->parent)
        ARRAY_PUSH(&tree->dirty, node);

    Node **const dirty = tree->dirty.items;
    for (SizeT low = first, high = tree->dirty.count; low < high; low++) {
        Node *const deeper = dirty[low];
        dirty[low] = dirty[--high];
        dirty[high] = deeper;
    }
    for (SizeT i = first; i < tree->dirty.count; i++)
        dirty[i]->number = (UInt)i + 1;
}

void tree_prune(Tree *tree)
{
    Node **const dirty = tree->dirty.items;
    for (SizeT i = 0; i < tree->dirty.count; i++)
        dirty[i]->number = dirty[i]->self || dirty[i]->calls;
    for (SizeT i = tree->dirty.count; i-- > 0;)
        dirty[i]->parent->number |= dirty[i]->number;
    tree->root.number = 0;

    UInt kept = 0;
    for (SizeT i = 0; i < tree->dirty.count; i++) {
        if (dirty[i]->number) {
            dirty[kept] = dirty[i];
            dirty[i]->number = ++kept;
        }
    }
    tree->dirty.count = kept;
}

void tree_reset(Tree *tree)
{
    for (SizeT i = 0; i < tree->dirty.count; i++) {
        Node *const node = tree->dirty.items[i];
        node->self = node->calls = 0;
        if (options.steady)
            *node_surcharge(node) = 0;
        node->number = 0;
        for (UInt column = 0; column < extra_events.count; column++)
            node_events(node)[column] = 0;
        if (function_is_allocator(node->function))
            *node_allocations(node) = (Allocations){0};
    }
    tree->dirty.count = 0;
}
