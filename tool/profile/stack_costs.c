#include "profile/stack_costs.h"

#include "profile/builder.h"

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

static uint32_t *find_enclosing(const ContextTree *tree, Grouping grouping)
{
    const Context *const nodes = tree->nodes.items;
    const size_t count = tree->nodes.count;
    Groups children = GROUPS_BY(&tree->nodes, parent, count);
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

uint32_t *stacks_enclosing(const Profile *profile, Grouping grouping)
{
    return find_enclosing(&profile->contexts, grouping);
}

static Place place_of(const Profile *profile, FunctionId id)
{
    const Function *const function = &profile->functions.items[id];
    return (Place){.file = function->file, .line = function_line(function)};
}

static bool add_call(Profile *profile, const ContextTree *tree, const Context *node,
                     const Cost *inclusive, Error *error)
{
    const uint32_t events = (uint32_t)tree->self_costs.width;
    if (node->parent == NO_ID)
        return profile_add_root(profile, node->frame, inclusive, events, error);
    const FunctionId caller = tree->nodes.items[node->parent].frame;
    return (node->calls == 0 && costs_are_zero(inclusive, events)) ||
           profile_add_call(profile, (Edge){caller, node->frame, node->calls},
                            place_of(profile, caller), inclusive, events, error);
}

bool stacks_add_function_costs(Profile *profile, const ContextTree *tree, Error *error)
{
    const size_t count = tree->nodes.count;
    const uint32_t events = (uint32_t)tree->self_costs.width;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const FunctionId function = tree->nodes.items[i].frame;
        ok = profile_add_self(profile, function, place_of(profile, function),
                              cost_row(&tree->self_costs, i), events, error);
    }
    if (!ok || count == 0)
        return ok;

    CostTable totals = {.width = events};
    cost_table_extend(&totals, count);
    uint32_t *const enclosing = find_enclosing(tree, grouping_none(profile));
    for (size_t i = count; i-- > 0;) {
        Cost *const total = cost_row(&totals, i);
        costs_add(total, cost_row(&tree->self_costs, i), events);
        if (tree->nodes.items[i].parent != NO_ID)
            costs_add(cost_row(&totals, tree->nodes.items[i].parent), total, events);
        if (enclosing[i] != NO_ID)
            memset(total, 0, events * sizeof *total);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = add_call(profile, tree, &tree->nodes.items[i], cost_row(&totals, i), error);
    free(enclosing);
    cost_table_free(&totals);
    return ok;
}
