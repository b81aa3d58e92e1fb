/* The new sums are no larger than the old ones, so no addition to the profile can fail. */
#include "profile/script_frames.h"

#include "profile/builder.h"
#include "profile/python_lines.h"
#include "profile/stack_costs.h"

#include <stdlib.h>

static bool has_script_frames(const Profile *profile)
{
    VEC_EACH (node, &profile->contexts.nodes)
        if (object_is_script(profile->functions.items[node->frame].object))
            return true;
    return false;
}

/* Native code that is the user's or a package's, as opposed to the runtime's own modules. */
static bool is_extension(const char *object)
{
    const char *const name = basename(object);
    return ends_with(name, ".node") || ends_with(name, ".abi3.so") ||
           (strstr(name, ".cpython-") && !strstr(object, "/lib-dynload/"));
}

static FunctionId keep_function(Profile *profile, Function function)
{
    function.record = 0;
    return profile_add_function(profile, function);
}

/* For each context, whether it or one below it has a cost outside all script functions; for free().
 */
static bool *find_native_stacks(const Profile *native, const bool *in_script)
{
    const ContextTree *const tree = &native->contexts;
    bool *const is_needed = mem_alloc(tree->nodes.count, sizeof *is_needed);
    for (size_t i = tree->nodes.count; i-- > 0;) {
        is_needed[i] |= !in_script[i] &&
                        !costs_are_zero(cost_row(&tree->self_costs, i), tree->self_costs.width);
        if (is_needed[i] && tree->nodes.items[i].parent != NO_ID)
            is_needed[tree->nodes.items[i].parent] = true;
    }
    return is_needed;
}

/* For each context, whether its path has a script function; for free(). */
static bool *find_script_stacks(const Profile *native)
{
    const ContextTree *const tree = &native->contexts;
    bool *const in_script = mem_alloc(tree->nodes.count, sizeof *in_script);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const Context *const node = &tree->nodes.items[i];
        in_script[i] = (node->parent != NO_ID && in_script[node->parent]) ||
                       object_is_script(native->functions.items[node->frame].object);
    }
    return in_script;
}

static void add_contexts(Profile *profile, const Profile *native)
{
    const ContextTree *const from = &native->contexts;
    ContextTree *const to = &profile->contexts;
    bool *const in_script = find_script_stacks(native);
    bool *const is_needed = find_native_stacks(native, in_script);
    uint32_t *const ids = mem_alloc(from->nodes.count, sizeof *ids);
    const uint32_t events = (uint32_t)from->self_costs.width;
    Error unused;
    for (size_t i = 0; i < from->nodes.count; i++) {
        Context node = from->nodes.items[i];
        const Function *const function = &native->functions.items[node.frame];
        const Cost *const self = cost_row(&from->self_costs, i);
        const bool has_parent = node.parent != NO_ID && in_script[node.parent] == in_script[i];
        node.parent = has_parent ? ids[node.parent] : NO_ID;
        if (!in_script[i] && !is_needed[i])
            continue;
        if (in_script[i] && !object_is_script(function->object) &&
            !is_extension(function->object) && strcmp(function->object, OBJECT_KERNEL) != 0) {
            ids[i] = node.parent;
            costs_add(cost_row(&to->self_costs, ids[i]), self, events);
            continue;
        }
        node.frame = keep_function(profile, *function);
        /* As elsewhere, a function that calls itself stays in its context. */
        if (has_parent && to->nodes.items[node.parent].frame == node.frame)
            node.parent = to->nodes.items[node.parent].parent;
        profile_add_context(profile, to, node, self, events, &ids[i], &unused);
    }
    free(ids);
    free(is_needed);
    free(in_script);
}

bool profile_keep_script_frames(Profile *profile)
{
    VEC_EACH (event, &profile->events)
        if (!event->in_extension)
            return false;
    if (profile_call_detail(profile) != CALLS_STACKS || !has_script_frames(profile))
        return false;
    Profile *const native = profile_take_functions(profile);
    add_contexts(profile, native);
    profile_free(native);
    profile_find_python_lines(profile);

    /* The builder counts self costs toward the last part, which has its own already. */
    Cost *const last_part = cost_row(&profile->part_costs, profile->parts.count - 1);
    memset(last_part, 0, profile->events.count * sizeof *last_part);
    Error unused;
    stacks_add_function_costs(profile, &profile->contexts, &unused);
    for (size_t part = 0; part + 1 < profile->parts.count; part++)
        for (size_t event = 0; event < profile->events.count; event++)
            last_part[event] -= cost_row(&profile->part_costs, part)[event];
    return true;
}
