/* A tree with calls and self cost per node, for a thread's calling contexts or its named scopes.
 *
 * Recursion is folded so that a path still names every function on its stack. It holds the first
 * occurrence of each. A call to one that is already on it adds a *repeat* node, in place of any
 * repeat that ends the path, which bounds the depth. Only a script function takes the place of a
 * script function. A dump visits only the nodes marked dirty
 * since the last. */
#ifndef IRGRIND_PLUGIN_COUNT_CONTEXT_TREE_H
#define IRGRIND_PLUGIN_COUNT_CONTEXT_TREE_H

#include "count/events.h"
#include "symbols/functions.h"

enum { SLOT_BITS = 29 }; /* as many as function_hash has */

typedef struct Node {
    ULong self;
    ULong calls;
    struct Node *parent;
    Function *function; /* for a scope, a synthetic one with its name; NULL in the root */
    /* Where its calls lead, hashed by function: not always to a child. A table per node lies near
     * the node, where one for the whole tree would miss the cache at each lookup. */
    struct Node **children;
    UInt number; /* its place in the tree's dirty list, from 1; else 0 */
    union {
        UInt shape; /* for generated code, which finds `slot_mask` in the low bits */
        struct {
            UInt slot_mask : SLOT_BITS; /* 1 less than the slots of the table */
            UInt is_below_priced : 1;
            UInt is_below_allocator : 1;
            UInt is_repeat : 1; /* an ancestor has the same function */
        };
    };
} Node;

typedef struct {
    ULong count, bytes;
    ULong peak; /* by how many bytes they raised it */
} Allocations;

enum { NODE_SURCHARGE_AT = -(Int)sizeof(Long) };

/* In PRICE_UNITs: what `steady` adds to the price of its calls if it has one, else to `self`. It
 * comes before the node, and exists only with --steady. */
static inline Long *node_surcharge(const Node *node)
{
    return (Long *)((Addr)node + NODE_SURCHARGE_AT);
}

/* The vector of its self costs, which follows each node but a root. */
static inline ULong *node_events(const Node *node)
{
    return (ULong *)(Addr)(node + 1);
}

/* Those of a node whose function is an allocator. No other node has room for them. */
static inline Allocations *node_allocations(const Node *node)
{
    return (Allocations *)(node_events(node) + extra_events.count);
}

/* A zeroed tree is empty. */
typedef struct {
    Long root_surcharge; /* where node_surcharge looks for it */
    Node root;
    ARRAY(Node *) dirty; /* the nodes that may have changed, each after its parent */
} Tree;

/* How many slots a search tries. A table grows when those are all taken. */
static inline UInt tree_probes(const Node *parent)
{
    return parent->children ? (UInt)(32 - __builtin_clz(parent->slot_mask | 1U)) : 0;
}

/* The slot of `parent`'s table that holds the node of `function`, or the empty one where it would
 * go; or NULL if there is neither. */
static inline Node **tree_slot(const Node *parent, const Function *function)
{
    for (UInt i = 0; i < tree_probes(parent); i++) {
        Node **const slot = &parent->children[(function_hash(function) + i) & parent->slot_mask];
        if (!*slot || (*slot)->function == function)
            return slot;
    }
    return NULL;
}

/* The node that a call of `function` from `parent` leads to, if that is known; else NULL. */
static inline Node *tree_find(const Node *parent, const Function *function)
{
    Node *const *const slot = tree_slot(parent, function);
    return slot ? *slot : NULL;
}

/* The node that a call of `function` from `parent` leads to. It is marked dirty. A caller that
 * knows the function not to be on the path spares a search by saying so in `may_repeat`. */
Node *tree_enter(Tree *tree, Node *parent, Function *function, Bool may_repeat);

/* Marks the node and its ancestors dirty. */
void tree_mark_dirty(Tree *tree, Node *node);

/* Keeps in the dirty list only the nodes with calls or cost, and their ancestors. */
void tree_prune(Tree *tree);

/* Zeroes every node and empties the dirty list. */
void tree_reset(Tree *tree);

#endif
