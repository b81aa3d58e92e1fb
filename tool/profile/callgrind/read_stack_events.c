/* The events that only stacks hold. A thread's nodes are gathered in a tree of their own, from
 * which the functions and calls get their costs when the thread ends. */
#include "profile/callgrind/parser.h"
#include "profile/stack_costs.h"

#include <stdlib.h>

static uint32_t event_count(const Parser *parser)
{
    return (uint32_t)parser->profile->events.count;
}

bool stack_events_declare(Parser *parser, const char *name, bool starts_as_ir)
{
    Profile *const profile = parser->profile;
    StackEvents *const stack_events = &parser->extension.stack_events;
    const uint32_t known = profile_find_event(profile, name);
    if (parser->extension.thread != NO_ID ||
        (known != NO_ID && (!profile->events.items[known].of_stacks ||
                            profile->events.items[known].starts_as_ir != starts_as_ir)))
        return error_set(parser->error,
                         "`#:event %.40s` comes too late, or is another kind of event", name);
    if (event_count(parser) == MAX_EVENTS || stack_events->count == MAX_EVENTS)
        return error_set(parser->error, "more events than the limit of %d", MAX_EVENTS);
    const uint32_t id = stack_events->ids[stack_events->count++] = profile_add_event(profile, name);
    Event *const event = &profile->events.items[id];
    event->in_extension = event->of_stacks = true;
    event->starts_as_ir = starts_as_ir;
    stack_events->tree.self_costs.width = event_count(parser);
    return true;
}

/* `node` is in the thread's own tree. */
static bool add_costs(Parser *parser, uint32_t node, const Cost *costs)
{
    Profile *const profile = parser->profile;
    StackEvents *const stack_events = &parser->extension.stack_events;
    Cost *const sums = cost_row(&stack_events->tree.self_costs, node);
    for (uint32_t event = 0; event < event_count(parser); event++)
        if (__builtin_add_overflow(sums[event], costs[event], &sums[event]))
            return error_set(parser->error, "a node's costs add up to more than 63 bits hold");
    uint32_t kept = stack_events->kept.items[node];
    if (kept == NO_ID)
        return true;
    Context context = profile->contexts.nodes.items[kept];
    context.calls = 0;
    return profile_add_context(profile, &profile->contexts, context, costs, event_count(parser),
                               &kept, parser->error);
}

static uint32_t append(StackEvents *stack_events, uint32_t parent, FunctionId function,
                       uint32_t kept)
{
    VEC_PUSH(&stack_events->tree.nodes, (Context){.parent = parent, .frame = function});
    cost_table_extend(&stack_events->tree.self_costs, 1);
    VEC_PUSH(&stack_events->kept, kept);
    return (uint32_t)stack_events->kept.count - 1;
}

bool stack_events_add_node(Parser *parser, uint32_t parent, FunctionId function, uint32_t kept,
                           Cost ir)
{
    StackEvents *const stack_events = &parser->extension.stack_events;
    if (stack_events->count == 0)
        return true;
    Cost costs[MAX_EVENTS];
    for (uint32_t event = 0; event < event_count(parser); event++)
        costs[event] = 0;
    for (uint32_t i = 0; i < stack_events->count; i++)
        if (parser->profile->events.items[stack_events->ids[i]].starts_as_ir)
            costs[stack_events->ids[i]] = ir;
    const uint32_t node = append(
        stack_events, parent ? stack_events->numbered.items[parent - 1] : NO_ID, function, kept);
    VEC_PUSH(&stack_events->numbered, node);
    return add_costs(parser, node, costs);
}

bool stack_events_add_extra(Parser *parser, uint32_t number, const Cost *by_column)
{
    const StackEvents *const stack_events = &parser->extension.stack_events;
    Cost costs[MAX_EVENTS] = {0};
    for (uint32_t i = 0; i < stack_events->count; i++)
        costs[stack_events->ids[i]] = by_column[i];
    return add_costs(parser, stack_events->numbered.items[number - 1], costs);
}

bool stack_events_add_syscalls(Parser *parser, uint32_t number, const char *name, Cost count)
{
    Profile *const profile = parser->profile;
    StackEvents *const stack_events = &parser->extension.stack_events;
    const uint32_t event = profile_find_event(profile, EVENT_SYSCALLS);
    if (event == NO_ID || !profile->events.items[event].of_stacks)
        return error_set(parser->error, "`#:syscall` needs an `#:event " EVENT_SYSCALLS "`");
    const uint32_t parent = stack_events->numbered.items[number - 1];
    const Function function = {profile_string(profile, OBJECT_KERNEL),
                               profile_string(profile, UNKNOWN_NAME), .name = name};
    const Context context = {parser->extension.thread, stack_events->kept.items[parent],
                             profile_add_function(profile, function), 0};
    Cost costs[MAX_EVENTS] = {0};
    uint32_t kept;
    if (!profile_add_context(profile, &profile->contexts, context, costs, 0, &kept, parser->error))
        return false;
    costs[event] = count;
    return add_costs(parser, append(stack_events, parent, context.frame, kept), costs);
}

bool stack_events_end_thread(Parser *parser)
{
    StackEvents *const stack_events = &parser->extension.stack_events;
    const bool ok = stacks_add_function_costs(parser->profile, &stack_events->tree, parser->error);
    stack_events->tree.nodes.count = stack_events->tree.self_costs.rows = 0;
    stack_events->kept.count = stack_events->numbered.count = 0;
    return ok;
}

void stack_events_free(StackEvents *stack_events)
{
    context_tree_free(&stack_events->tree);
    free(stack_events->kept.items);
    free(stack_events->numbered.items);
}
