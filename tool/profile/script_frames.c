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
        is_needed[i] |= !in_script[i] && *cost_row(&tree->self_costs, i) != 0;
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
            !is_extension(function->object)) {
            ids[i] = node.parent;
            *cost_row(&to->self_costs, ids[i]) += *self;
            continue;
        }
        node.frame = keep_function(profile, *function);
        /* As elsewhere, a function that calls itself stays in its context. */
        if (has_parent && to->nodes.items[node.parent].frame == node.frame)
            node.parent = to->nodes.items[node.parent].parent;
        profile_add_context(profile, to, node, self, 1, &ids[i], &unused);
    }
    free(ids);
    free(is_needed);
    free(in_script);
}

static Place place_of(const Profile *profile, FunctionId id)
{
    const Function *const function = &profile->functions.items[id];
    return (Place){.file = function->file, .line = function_line(function)};
}

static void add_costs_of_contexts(Profile *profile)
{
    const ContextTree *const tree = &profile->contexts;
    Cost *const totals = stacks_totals(profile, 0);
    uint32_t *const enclosing = stacks_enclosing(profile, grouping_none(profile));
    Error unused;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const Context *const node = &tree->nodes.items[i];
        const Cost inclusive = enclosing[i] == NO_ID ? totals[i] : 0;
        profile_add_self(profile, node->frame, place_of(profile, node->frame),
                         cost_row(&tree->self_costs, i), 1, &unused);
        if (node->parent == NO_ID) {
            profile_add_root(profile, node->frame, &inclusive, 1, &unused);
            continue;
        }
        const FunctionId caller = tree->nodes.items[node->parent].frame;
        profile_add_call(profile, (Edge){caller, node->frame, node->calls},
                         place_of(profile, caller), &inclusive, 1, &unused);
    }
    free(enclosing);
    free(totals);
}

bool profile_keep_script_frames(Profile *profile)
{
    if (profile->events.count != 1 || profile_call_detail(profile) != CALLS_STACKS ||
        !has_script_frames(profile))
        return false;
    Profile *const native = profile_take_functions(profile);
    add_contexts(profile, native);
    profile_free(native);
    profile_find_python_lines(profile);

    /* The builder counts self costs toward the last part, which has its own already. */
    Cost *const last_part = cost_row(&profile->part_costs, profile->parts.count - 1);
    const Cost own = *last_part;
    *last_part = 0;
    add_costs_of_contexts(profile);
    *last_part = own;
    return true;
}
