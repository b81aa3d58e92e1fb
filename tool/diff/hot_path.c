/* A function that only one side has may be old code under a new name, or code that its caller used
 * to hold. So the search runs over paths with such functions left out, whose costs go to their
 * callers. Only then does it ask which new function, if any, holds what the last caller gained. */
#include "diff/hot_path.h"

#include "diff/change.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
    uint32_t parent, frame;
    Cost self[SIDES], total[SIDES];
    uint32_t node;  /* the one that grew most, of those that it stands for */
    uint32_t child; /* the longer path that grew most, or TREE_ROOT */
} Path;

typedef struct {
    const CallTree *tree;
    FrameTotal *functions; /* by frame, over all paths */
    VEC(Path) paths;       /* each after its parent */
} Search;

static Cost growth_of(const TreeNode *node)
{
    return cost_delta(node->base_total, node->total);
}

static bool is_one_sided(const Search *search, const TreeNode *node)
{
    const FrameTotal *const function = &search->functions[node->frame];
    return !function->base_total || !function->total;
}

static void merge_paths(Search *search)
{
    const TreeNode *const nodes = search->tree->nodes.items;
    uint32_t *const path_of = mem_alloc(search->tree->nodes.count, sizeof *path_of);
    Index index = {0};
    VEC_PUSH(&search->paths, (Path){.total = {nodes->base_total, nodes->total}});
    for (uint32_t number = 1; number < search->tree->nodes.count; number++) {
        const TreeNode *const node = &nodes[number];
        const uint32_t parent = path_of[node->parent];
        uint32_t id = parent;
        if (!is_one_sided(search, node)) {
            INDEX_FIND_OR_APPEND(id, &index, &search->paths, hash_mix(parent, node->frame),
                                 known->parent == parent && known->frame == node->frame,
                                 (Path){parent, node->frame, .node = number});
            Path *const path = &search->paths.items[id];
            path->total[SIDE_BASE] += node->base_total;
            path->total[SIDE_CANDIDATE] += node->total;
            path->node = growth_of(node) > growth_of(&nodes[path->node]) ? number : path->node;
        }
        search->paths.items[id].self[SIDE_BASE] += node->base_self;
        search->paths.items[id].self[SIDE_CANDIDATE] += node->self;
        path_of[number] = id;
    }
    index_free(&index);
    free(path_of);
}

/* A path has grown by no more than its function has on all paths. */
static Cost net_growth(const Search *search, const Path *path)
{
    const FrameTotal *const function = &search->functions[path->frame];
    const Cost most = cost_delta(function->base_total, function->total);
    const Cost growth = cost_delta(path->total[SIDE_BASE], path->total[SIDE_CANDIDATE]);
    return MAX(0, MIN(growth, most));
}

static const Path *hottest_path(Search *search)
{
    Path *const paths = search->paths.items;
    for (uint32_t id = 1; id < search->paths.count; id++) {
        Path *const parent = &paths[paths[id].parent];
        const Cost own = cost_delta(parent->self[SIDE_BASE], parent->self[SIDE_CANDIDATE]);
        if (net_growth(search, &paths[id]) >
            (parent->child ? net_growth(search, &paths[parent->child]) : MAX(own, 0)))
            parent->child = id;
    }
    const Path *path = paths;
    while (path->child)
        path = &paths[path->child];
    return path;
}

/* The self cost of a one-sided node, and of those that follow it without a break. */
static Cost one_sided_cost(const Search *search, uint32_t top)
{
    const TreeNode *const nodes = search->tree->nodes.items;
    Cost cost = 0;
    for (uint32_t node = top; node < nodes[top].end;) {
        if (is_one_sided(search, &nodes[node])) {
            cost += MAX(nodes[node].self, nodes[node].base_self);
            node++;
        } else {
            node = nodes[node].end;
        }
    }
    return cost;
}

typedef struct {
    uint32_t node;
    Cost cost, gain; /* `gain` is what is left of `cost` once losses are set against it */
} Gain;

typedef VEC(Gain) Gains;

/* Lost work most likely went where about as much appeared. */
static void cancel(Gains *gains, Cost loss)
{
    while (loss > 0) {
        Gain *closest = NULL;
        VEC_EACH (gain, gains)
            if (gain->gain > 0 &&
                (!closest || llabs(gain->gain - loss) < llabs(closest->gain - loss)))
                closest = gain;
        if (!closest)
            return;
        const Cost moved = MIN(loss, closest->gain);
        closest->gain -= moved;
        loss -= moved;
    }
}

/* Of `parent` itself and the new functions that it calls, the one that gained most. */
static Gain largest_gain(const Search *search, uint32_t parent)
{
    const TreeNode *const nodes = search->tree->nodes.items;
    const Cost own = cost_delta(nodes[parent].base_self, nodes[parent].self);
    Gains gains = {0};
    VEC_PUSH(&gains, (Gain){parent, own, MAX(own, 0)});
    TREE_EACH_CHILD (child, search->tree, parent) {
        const Cost cost = nodes[child].total ? one_sided_cost(search, child) : 0;
        if (cost)
            VEC_PUSH(&gains, (Gain){child, cost, cost});
    }
    TREE_EACH_CHILD (child, search->tree, parent)
        if (!nodes[child].total)
            cancel(&gains, one_sided_cost(search, child));
    cancel(&gains, -own);
    Gain largest = gains.items[0];
    VEC_EACH (gain, &gains)
        largest = gain->gain > largest.gain ? *gain : largest;
    free(gains.items);
    return largest;
}

/* Whether `name`, called from `caller`, is where the program's or a thread's own code begins. What
 * lies above is the same in every program. Rust has a `crate::main` below the real one. */
static bool is_entry(const char *caller, const char *name)
{
    const char *const scope = strstr(name, "::");
    return strcmp(scope ? scope + 2 : name, "main") == 0 || strcmp(caller, "start_thread") == 0;
}

static StrVec path_to(const CallTree *tree, uint32_t last)
{
    VEC(const char *) names = {0};
    for (uint32_t node = last; node != TREE_ROOT;) {
        const char *const name = calltree_frame_at(tree, node)->name;
        VEC_PUSH(&names, name);
        node = tree->nodes.items[node].parent;
        if (is_entry(calltree_frame_at(tree, node)->name, name))
            break;
    }
    StrVec path = {0};
    while (names.count)
        strvec_add(&path, "%s", names.items[--names.count]);
    free(names.items);
    return path;
}

HotPath hot_path_find(const CallTree *tree)
{
    Search search = {tree, .functions = calltree_frame_totals(tree)};
    merge_paths(&search);
    const Path *const path = hottest_path(&search);
    uint32_t last = path->node;
    Cost total = path->total[SIDE_CANDIDATE];
    Cost growth = cost_delta(path->total[SIDE_BASE], total);

    /* Below a function that took over old work, nothing tells the old from the new. */
    for (bool is_all_new = growth > 0; is_all_new;) {
        const Gain next = largest_gain(&search, last);
        if (next.node == last)
            break;
        last = next.node;
        total = tree->nodes.items[last].total;
        is_all_new = next.gain == next.cost;
        growth = is_all_new ? MIN(growth, total) : next.gain;
    }
    free(search.paths.items);
    free(search.functions);
    return (HotPath){path_to(tree, last), {total - growth, total}};
}
