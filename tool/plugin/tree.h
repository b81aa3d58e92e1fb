/* A thread's calling contexts, and its named scopes: trees with calls and self cost per node. */
#ifndef IRGRIND_PLUGIN_TREE_H
#define IRGRIND_PLUGIN_TREE_H

#include "functions.h"
#include "pairmap.h"

typedef struct Node {
    ULong self;
    ULong calls;
    struct Node *parent;
    Function *function; /* for a scope, one made up for its name; NULL in the root */
    UInt number;        /* 0 until it is listed, then its place in the list, from 1 */
} Node;

/* A zeroed tree is empty. */
typedef struct {
    Node root;
    PairMap children;     /* by parent and function; a recursive call leads to the ancestor */
    ARRAY(Node *) listed; /* the nodes that may have changed, each after its parent */
} Tree;

/* The slow half of tree_enter. */
Node *tree_grow(Tree *tree, Node *parent, Function *function);

/* Makes sure that the node and its ancestors are listed. */
void tree_list(Tree *tree, Node *node);

/* The node that a call of `function` from `parent` leads to. It is listed. */
static inline Node *tree_enter(Tree *tree, Node *parent, Function *function)
{
    Node *node = pairmap_find(&tree->children, parent, (UWord)function);
    if (UNLIKELY(!node))
        node = tree_grow(tree, parent, function);
    if (UNLIKELY(!node->number))
        tree_list(tree, node);
    return node;
}

/* Leaves listed only the nodes with calls or cost, and their ancestors. */
void tree_prune(Tree *tree);

/* Zeroes every node and empties the list. */
void tree_reset(Tree *tree);

#endif
