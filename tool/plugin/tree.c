#include "tree.h"

#include "notes.h"
#include "options.h"

static ULong nodes_left = ~0ULL;

static Node *add_node(Node *parent, Function *function)
{
    Node *const node = NEW(Node);
    node->parent = parent;
    node->function = function;
    return node;
}

static Node *merged_child(Tree *tree, Node *parent)
{
    static Function *merged;
    if (!merged) {
        merged = function_make_up("(merged contexts)");
        note_warning("more than %lld calling contexts: the rest are merged; raise --max-contexts",
                     options.max_contexts);
    }
    if (parent->function == merged)
        return parent;
    Node *node = pairmap_find(&tree->children, parent, (UWord)merged);
    if (!node) {
        node = add_node(parent, merged);
        pairmap_add(&tree->children, parent, (UWord)merged, node);
    }
    return node;
}

Node *tree_grow(Tree *tree, Node *parent, Function *function)
{
    nodes_left = MIN(nodes_left, (ULong)options.max_contexts);
    Node *node = parent;
    while (node->parent && node->function != function)
        node = node->parent;
    const Bool is_recursion = node->parent != NULL;
    /* Past the limit nothing more is remembered, so that memory stays bounded. */
    if (nodes_left == 0)
        return is_recursion ? node : merged_child(tree, parent);
    if (!is_recursion) {
        node = add_node(parent, function);
        nodes_left--;
    }
    pairmap_add(&tree->children, parent, (UWord)function, node);
    return node;
}

void tree_list(Tree *tree, Node *node)
{
    const SizeT first = tree->listed.count;
    for (; node->parent && !node->number; node = node->parent)
        ARRAY_PUSH(&tree->listed, node);

    Node **const listed = tree->listed.items;
    for (SizeT low = first, high = tree->listed.count; low < high; low++) {
        Node *const deeper = listed[low];
        listed[low] = listed[--high];
        listed[high] = deeper;
    }
    for (SizeT i = first; i < tree->listed.count; i++)
        listed[i]->number = (UInt)i + 1;
}

void tree_prune(Tree *tree)
{
    Node **const listed = tree->listed.items;
    for (SizeT i = 0; i < tree->listed.count; i++)
        listed[i]->number = listed[i]->self || listed[i]->calls;
    for (SizeT i = tree->listed.count; i-- > 0;)
        listed[i]->parent->number |= listed[i]->number;
    tree->root.number = 0;

    UInt kept = 0;
    for (SizeT i = 0; i < tree->listed.count; i++) {
        if (listed[i]->number) {
            listed[kept] = listed[i];
            listed[i]->number = ++kept;
        }
    }
    tree->listed.count = kept;
}

void tree_reset(Tree *tree)
{
    for (SizeT i = 0; i < tree->listed.count; i++) {
        Node *const node = tree->listed.items[i];
        node->self = node->calls = 0;
        node->number = 0;
    }
    tree->listed.count = 0;
}
