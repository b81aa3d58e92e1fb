#include "diff/hot_path.h"

#include "diff/change.h"

#include <stdlib.h>
#include <string.h>

/* A context of either side. Node 0 stands above all roots, and parents come before children. */
typedef struct {
    uint32_t parent, function;
    uint32_t fastest; /* the child with the most net growth, or 0 */
    Cost self[SIDES], inclusive[SIDES];
    Cost net; /* its growth, up to that of its function on all paths */
} Node;

typedef struct {
    VEC(Node) nodes;
    Index index;
} Tree;

static uint32_t child_of(Tree *tree, uint32_t parent, uint32_t function)
{
    if (tree->nodes.items[parent].function == function) /* f.cold under f */
        return parent;
    const uint64_t hash = hash_mix(parent, function);
    uint32_t id;
    for (IndexProbe probe = index_probe(&tree->index, hash); index_next(&probe, &id);)
        if (tree->nodes.items[id].parent == parent && tree->nodes.items[id].function == function)
            return id;
    id = index_add(&tree->index, hash, tree->nodes.count);
    VEC_PUSH(&tree->nodes, (Node){.parent = parent, .function = function});
    return id;
}

static void add_contexts(Tree *tree, Side side, const Profile *profile, const uint32_t *ids)
{
    uint32_t *const node_of = mem_alloc(profile->contexts.count, sizeof *node_of);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const Context *const context = &profile->contexts.items[i];
        const uint32_t parent = context->parent == NO_ID ? 0 : node_of[context->parent];
        node_of[i] = child_of(tree, parent, ids[context->function]);
        tree->nodes.items[node_of[i]].self[side] += context->self;
    }
    free(node_of);
}

static Cost grown(const Cost costs[SIDES])
{
    return cost_delta(costs[SIDE_BASE], costs[SIDE_CANDIDATE]);
}

/* Work that only moved here from another path is no growth. */
static void add_up(Tree *tree, size_t function_count)
{
    Node *const nodes = tree->nodes.items;
    __int128 *const overall = mem_alloc(function_count, sizeof *overall);
    for (size_t i = tree->nodes.count - 1; i > 0; i--) {
        for (Side side = 0; side < SIDES; side++) {
            nodes[i].inclusive[side] += nodes[i].self[side];
            nodes[nodes[i].parent].inclusive[side] += nodes[i].inclusive[side];
        }
        overall[nodes[i].function] += grown(nodes[i].inclusive);
    }
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        Node *const node = &nodes[i], *const parent = &nodes[node->parent];
        node->net = grown(node->inclusive);
        if (overall[node->function] < node->net)
            node->net = overall[node->function] > 0 ? (Cost)overall[node->function] : 0;
        if (node->net > (parent->fastest ? nodes[parent->fastest].net : 0))
            parent->fastest = i;
    }
    free(overall);
}

/* Whether `name`, called after `path`, is where the program's or a thread's own code begins. What
 * lies above is the same in every program. Rust has a `crate::main` below the real one. */
static bool is_entry(const StrVec *path, const char *name)
{
    const char *const caller = path->count ? path->items[path->count - 1] : "";
    const char *const scope = strstr(name, "::");
    return strcmp(scope ? scope + 2 : name, "main") == 0 || strcmp(caller, "start_thread") == 0;
}

HotPath hot_path_find(const Profile *base, const Profile *candidate, const Renames *renames)
{
    Pairing pairing = pairing_of_profiles(base, candidate, renames);
    Tree tree = {0};
    VEC_PUSH(&tree.nodes, (Node){.function = NO_ID});
    add_contexts(&tree, SIDE_BASE, base, pairing.ids[SIDE_BASE]);
    add_contexts(&tree, SIDE_CANDIDATE, candidate, pairing.ids[SIDE_CANDIDATE]);
    add_up(&tree, pairing.functions.count);

    const Node *const nodes = tree.nodes.items;
    HotPath hot_path = {0};
    for (const Node *node = nodes; node->fastest && nodes[node->fastest].net > grown(node->self);) {
        node = &nodes[node->fastest];
        const char *const name = pairing.functions.items[node->function].name;
        if (is_entry(&hot_path.path, name))
            strvec_free(&hot_path.path);
        strvec_add(&hot_path.path, "%s", name);
        for (Side side = 0; side < SIDES; side++)
            hot_path.cost[side] = node->inclusive[side];
    }
    free(tree.nodes.items);
    index_free(&tree.index);
    pairing_free(&pairing);
    return hot_path;
}
