#include "profile/stack_costs.h"

#include <stdlib.h>
#include <string.h>

bool stacks_are_complete(const Profile *profile)
{
    if (profile_call_detail(profile) != CALLS_STACKS ||
        profile_extension(profile) < EXTENSION_COMPLETE_STACKS)
        return false;
    VEC_EACH (function, &profile->functions)
        if (strcmp(function->name, MERGED_CONTEXTS) == 0)
            return false;
    return true;
}

bool stacks_give_inclusive(const Profile *profile, uint32_t event)
{
    if (!profile->events.items[event].in_extension || !stacks_are_complete(profile))
        return false;
    bool *const has_context = mem_alloc(profile->functions.count, sizeof *has_context);
    VEC_EACH (context, &profile->contexts.nodes)
        has_context[context->frame] = true;
    bool is_separated = false;
    for (FunctionId id = 0; !is_separated && id < profile->functions.count; id++) {
        const Function *const function = &profile->functions.items[id];
        is_separated = !has_context[id] && function->record && strchr(function->name, '\'');
    }
    free(has_context);
    return !is_separated;
}

Cost *stacks_totals(const Profile *profile, uint32_t event)
{
    const ContextTree *const tree = &profile->contexts;
    Cost *const totals = mem_alloc(tree->nodes.count, sizeof *totals);
    for (size_t i = tree->nodes.count; i-- > 0;) {
        totals[i] += cost_row(&tree->self_costs, i)[event];
        if (tree->nodes.items[i].parent != NO_ID)
            totals[tree->nodes.items[i].parent] += totals[i];
    }
    return totals;
}

uint32_t *stacks_enclosing(const Profile *profile, Grouping grouping)
{
    const Context *const nodes = profile->contexts.nodes.items;
    const size_t count = profile->contexts.nodes.count;
    Groups children = GROUPS_BY(&profile->contexts.nodes, parent, count);
    uint32_t *const enclosing = mem_alloc(count, sizeof *enclosing);
    uint32_t *const innermost = mem_alloc(grouping.count, sizeof *innermost); /* on the path */
    for (size_t group = 0; group < grouping.count; group++)
        innermost[group] = NO_ID;

    /* A context stays pending under its children. It is entered when it first comes to the top, and
     * left the second time. */
    VEC(uint32_t) pending = {0};
    for (uint32_t id = 0; id < count; id++)
        if (nodes[id].parent == NO_ID)
            VEC_PUSH(&pending, id);
    while (pending.count > 0) {
        const uint32_t id = pending.items[pending.count - 1];
        uint32_t *const active = &innermost[grouping_of(grouping, nodes[id].frame)];
        if (*active == id) {
            *active = enclosing[id];
            pending.count--;
            continue;
        }
        enclosing[id] = *active;
        *active = id;
        GROUP_EACH (child, &children, id)
            VEC_PUSH(&pending, *child);
    }
    free(pending.items);
    free(innermost);
    groups_free(&children);
    return enclosing;
}
