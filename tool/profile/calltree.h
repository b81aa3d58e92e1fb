/* The tree of stacks that every view is drawn from, for one event. calltree_build.h makes one from
 * a profile, and calltree_filter.h one from another. It borrows the profile's strings. */
#ifndef IRGRIND_PROFILE_CALLTREE_H
#define IRGRIND_PROFILE_CALLTREE_H

#include "profile/profile.h"

typedef enum {
    FRAME_FUNCTION,
    FRAME_INLINED,
    FRAME_SCOPE,
    FRAME_THREAD, /* only ever a child of the root */
    FRAME_LABEL,  /* the root, or a stand-in such as "(hidden)" */
} FrameKind;

typedef struct {
    FrameKind kind;
    const char *name;
    const char *object; /* "" unless it is a function */
    const char *file;
    uint32_t line; /* as in Function; not part of its key */
} Frame;

typedef struct {
    uint32_t parent; /* the root's is itself */
    uint32_t frame;
    uint32_t depth;
    uint32_t end; /* one past its last descendant, which is where its next sibling is */
    int64_t calls;
    Cost self, total;
    Cost base_self, base_total; /* 0 unless the tree is differential */
} TreeNode;

enum { TREE_ROOT = 0 };

/* A frame's inclusive cost. */
typedef struct {
    Cost total, base_total;
} FrameTotal;

/* Once finished, nodes are in preorder, the costliest sibling first. Costs are never negative, and
 * the root has none of its own. */
typedef struct {
    VEC(TreeNode) nodes;
    VEC(Frame) frames;
    VEC(uint32_t) frame_of; /* per FunctionId of the profile; of the candidate, if differential */
    const char *unit;       /* the event's name */
    CallDetail detail;      /* CALLS_EDGES makes it an estimate; CALLS_NONE, one level deep */
    bool differential;
    /* Per frame, where the stacks are an estimate or leave out callers: the cost by call edges,
     * which tables show in place of the nodes'. Else empty, as it is once the tree has been
     * filtered. */
    VEC(FrameTotal) edge_totals;
    bool lacks_callers; /* recorded stacks give some function less than its inclusive cost */

    Interner strings;
    Index node_index, frame_index;
} CallTree;

/* Loops over the numbers of a node's children. */
#define TREE_EACH_CHILD(child, tree, node)                                     \
    for (uint32_t child = (node) + 1; (child) < (tree)->nodes.items[node].end; \
         (child) = (tree)->nodes.items[child].end)

/* A tree with only its root, to be added to and then finished. */
CallTree calltree_new(const char *unit, CallDetail detail);

/* The same, with the frames and properties of `model`. It borrows nothing from that tree. */
CallTree calltree_like(const CallTree *model);

/* Appends a frame for a function, whose strings must outlive the tree. */
uint32_t calltree_function_frame(CallTree *tree, Function function);

/* Finds or appends a frame, and keeps copies of its strings. */
uint32_t calltree_frame(CallTree *tree, Frame frame);

/* calltree_frame for what has only a name. */
uint32_t calltree_named_frame(CallTree *tree, FrameKind kind, const char *name);

/* Finds or appends the child of `parent` for `frame`, and adds the calls and self costs of
 * `amounts` to it. */
uint32_t calltree_add(CallTree *tree, uint32_t parent, uint32_t frame, TreeNode amounts);

/* Sums, sorts and renumbers the nodes. None may be added afterwards. */
void calltree_finish(CallTree *tree);

/* Releases what the tree holds, and zeroes it. */
void calltree_free(CallTree *tree);

/* The frame of a node. */
static inline const Frame *calltree_frame_at(const CallTree *tree, uint32_t node)
{
    return &tree->frames.items[tree->nodes.items[node].frame];
}

/* The larger of a node's totals: how much room it deserves. */
static inline Cost node_weight(const TreeNode *node)
{
    return node->total > node->base_total ? node->total : node->base_total;
}

/* For each node, whether no ancestor has the same frame; for free(). Only such nodes count toward
 * a frame's inclusive cost. */
bool *calltree_outermost(const CallTree *tree);

/* For each frame, the sum of its outermost nodes; for free(). */
FrameTotal *calltree_frame_totals(const CallTree *tree);

#define INLINED_MARK " (inlined)"

/* The name to show, with INLINED_MARK, or a script function's file and line; for free(). */
char *frame_title(const Frame *frame);

/* The last step of a path, or "???" for none. */
const char *path_title(const char *path);

#endif
