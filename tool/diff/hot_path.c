#include "diff/hot_path.h"

#include "diff/change.h"

#include <stdlib.h>
#include <string.h>

/* Work that only moved here from another path is no growth, so a node has grown by no more than its
 * function has `overall`, on all paths. */
static Cost net_growth(const TreeNode *node, const __int128 *overall)
{
    const Cost growth = cost_delta(node->base_total, node->total);
    const __int128 most = overall[node->frame];
    return most >= growth ? growth : most > 0 ? (Cost)most : 0;
}

/* The child that grew most, if that is more than `parent` grew itself; else TREE_ROOT. */
static uint32_t next_step(const CallTree *tree, uint32_t parent, const __int128 *overall)
{
    const TreeNode *const nodes = tree->nodes.items;
    const Cost own = cost_delta(nodes[parent].base_self, nodes[parent].self);
    Cost most = own > 0 ? own : 0;
    uint32_t step = TREE_ROOT;
    TREE_EACH_CHILD (child, tree, parent) {
        if (net_growth(&nodes[child], overall) > most) {
            most = net_growth(&nodes[child], overall);
            step = child;
        }
    }
    return step;
}

/* Whether `name`, called after `path`, is where the program's or a thread's own code begins. What
 * lies above is the same in every program. Rust has a `crate::main` below the real one. */
static bool is_entry(const StrVec *path, const char *name)
{
    const char *const caller = path->count ? path->items[path->count - 1] : "";
    const char *const scope = strstr(name, "::");
    return strcmp(scope ? scope + 2 : name, "main") == 0 || strcmp(caller, "start_thread") == 0;
}

HotPath hot_path_find(const CallTree *tree)
{
    __int128 *const overall = mem_alloc(tree->frames.count, sizeof *overall);
    VEC_EACH (node, &tree->nodes)
        overall[node->frame] += cost_delta(node->base_total, node->total);
    HotPath hot = {0};
    for (uint32_t node = TREE_ROOT; (node = next_step(tree, node, overall)) != TREE_ROOT;) {
        const char *const name = calltree_frame_at(tree, node)->name;
        if (is_entry(&hot.path, name))
            strvec_free(&hot.path);
        strvec_add(&hot.path, "%s", name);
        hot.cost[SIDE_BASE] = tree->nodes.items[node].base_total;
        hot.cost[SIDE_CANDIDATE] = tree->nodes.items[node].total;
    }
    free(overall);
    return hot;
}
