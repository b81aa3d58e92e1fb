#include "profile/calltree_build.h"

#include "profile/calltree_estimate.h"
#include "profile/inclusive.h"

#include <stdlib.h>
#include <string.h>

static bool choose_event(const Profile *profile, const char *name, uint32_t *event, Error *error)
{
    *event = profile_find_event(profile, name ? name : "Ir");
    if (*event == NO_ID && name) {
        char *const list = profile_list_events(profile);
        error_set(error, "%s has no event '%s'; it has %s", profile->parts.items[0].path, name,
                  list);
        free(list);
        return false;
    }
    if (*event == NO_ID)
        *event = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        if (cost_row(&profile->self_costs, i)[*event] < 0)
            return error_set(error,
                             "event %s has negative costs, which have no share of a whole; "
                             "`irgrind annotate` can show them",
                             profile->events.items[*event].name);
    return true;
}

/* The program's name in a command line, for free(). */
static char *program_of(const char *command)
{
    command += strspn(command, " ");
    char *const path = mem_strndup(command, strcspn(command, " "));
    char *const name = mem_strdup(path_title(path));
    free(path);
    return name;
}

static uint32_t add_thread(CallTree *tree, const char *name)
{
    const uint32_t frame = calltree_named_frame(tree, FRAME_THREAD, name);
    return calltree_add(tree, TREE_ROOT, frame, (TreeNode){0});
}

static bool has_several_processes(const Profile *profile)
{
    VEC_EACH (thread, &profile->threads)
        if (thread->pid != profile->threads.items[0].pid)
            return true;
    return false;
}

/* For each thread, the node that its stacks hang from. */
static uint32_t *add_threads(CallTree *tree, const Profile *profile, ThreadSplit split)
{
    uint32_t *const roots = mem_alloc(profile->threads.count, sizeof *roots);
    const bool needs_pid = has_several_processes(profile);
    for (size_t i = 0; split != THREADS_MERGED && i < profile->threads.count; i++) {
        const Thread *const thread = &profile->threads.items[i];
        char *const name = *thread->name ? mem_strdup(thread->name) : program_of(thread->command);
        char *const numbered = mem_printf("%s (%s%s%u)", name, needs_pid ? thread->pid : "",
                                          needs_pid ? "/" : "", thread->number);
        roots[i] = add_thread(tree, split == THREADS_APART ? numbered : name);
        free(numbered);
        free(name);
    }
    return roots;
}

/* Without stacks, the program's name stands for its threads. */
static uint32_t add_program(CallTree *tree, const Profile *profile)
{
    char *const name = program_of(profile->parts.items[0].command);
    bool same = true;
    VEC_EACH (part, &profile->parts) {
        char *const other = program_of(part->command);
        same = same && strcmp(name, other) == 0;
        free(other);
    }
    const uint32_t node = add_thread(tree, same ? name : "(several)");
    free(name);
    return node;
}

/* `roots` is what add_threads returned. */
static void add_contexts(CallTree *tree, const uint32_t *roots, const Profile *profile,
                         const ContextTree *contexts, uint32_t event)
{
    uint32_t *const nodes = mem_alloc(contexts->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < contexts->nodes.count; i++) {
        const Context *const context = &contexts->nodes.items[i];
        const uint32_t parent =
            context->parent == NO_ID ? roots[context->thread] : nodes[context->parent];
        const uint32_t frame =
            contexts == &profile->scopes
                ? calltree_named_frame(tree, FRAME_SCOPE,
                                       profile->strings.strings.items[context->frame])
                : tree->frame_of.items[context->frame];
        const TreeNode costs = {.calls = context->calls,
                                .self = cost_row(&contexts->self_costs, i)[event]};
        /* A system call is a frame only where it is what is counted. */
        const bool is_idle =
            !costs.calls && !costs.self && contexts == &profile->contexts &&
            strcmp(profile->functions.items[context->frame].object, OBJECT_KERNEL) == 0;
        nodes[i] = is_idle ? parent : calltree_add(tree, parent, frame, costs);
    }
    free(nodes);
}

static void add_functions(CallTree *tree, uint32_t root, const Profile *profile, uint32_t event)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        const Cost self = cost_row(&profile->self_costs, i)[event];
        if (self)
            calltree_add(tree, root, tree->frame_of.items[i], (TreeNode){.self = self});
    }
}

static void add_edge_totals(CallTree *tree, const Profile *profile, uint32_t event)
{
    FrameTotal *const totals = calltree_frame_totals(tree);
    Inclusive inclusive = inclusive_compute(profile);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        Cost *const total = &totals[tree->frame_of.items[id]].total;
        const Cost by_edges = cost_row(&inclusive.costs, id)[event];
        tree->lacks_callers |= tree->detail == CALLS_STACKS && by_edges > *total;
        /* Edges know nothing of some recorded frames, such as inlined ones. */
        if (tree->detail == CALLS_EDGES || by_edges > *total)
            *total = by_edges;
    }
    for (size_t i = 0; i < tree->frames.count; i++)
        VEC_PUSH(&tree->edge_totals, totals[i]);
    inclusive_free(&inclusive);
    free(totals);
}

bool calltree_of_calls(CallTree *tree, const Profile *profile, StackOptions options, Error *error)
{
    uint32_t event;
    if (!choose_event(profile, options.event, &event, error))
        return false;
    CallDetail detail = profile_call_detail(profile);
    if (detail == CALLS_STACKS && !profile->events.items[event].in_extension)
        detail = CALLS_EDGES;
    if (detail == CALLS_EDGES && options.self_only)
        detail = CALLS_NONE;
    if (detail != CALLS_STACKS && options.threads == THREADS_APART)
        return error_set(error, "threads can be told apart only if every profile was recorded "
                                "with --record=stacks");

    *tree = calltree_new(profile->events.items[event].name, detail);
    VEC_EACH (function, &profile->functions) {
        const uint32_t frame = calltree_function_frame(tree, *function);
        VEC_PUSH(&tree->frame_of, frame);
    }
    if (detail == CALLS_STACKS) {
        uint32_t *const roots = add_threads(tree, profile, options.threads);
        add_contexts(tree, roots, profile, &profile->contexts, event);
        free(roots);
    } else {
        const uint32_t root = options.threads ? add_program(tree, profile) : TREE_ROOT;
        (detail == CALLS_EDGES ? calltree_estimate : add_functions)(tree, root, profile, event);
    }
    calltree_finish(tree);
    if (detail == CALLS_EDGES || (detail == CALLS_STACKS && !stacks_are_complete(profile)))
        add_edge_totals(tree, profile, event);
    return true;
}

static void add_outside(CallTree *tree, uint32_t parent, Cost cost)
{
    if (cost > 0)
        calltree_add(tree, parent, calltree_named_frame(tree, FRAME_LABEL, "(outside scopes)"),
                     (TreeNode){.self = cost});
}

/* A thread's own total is known only from its stacks. The rest belongs to no thread. */
static void add_unscoped(CallTree *tree, const Profile *profile, const uint32_t *roots,
                         uint32_t event)
{
    Cost total = profile->total[event];
    Cost *const outside = mem_alloc(profile->threads.count, sizeof *outside);
    for (size_t i = 0; i < profile->contexts.nodes.count; i++)
        outside[profile->contexts.nodes.items[i].thread] +=
            cost_row(&profile->contexts.self_costs, i)[event];
    for (size_t i = 0; i < profile->scopes.nodes.count; i++) {
        const Cost self = cost_row(&profile->scopes.self_costs, i)[event];
        outside[profile->scopes.nodes.items[i].thread] -= self;
        total -= self;
    }
    for (size_t i = 0; i < profile->threads.count; i++) {
        add_outside(tree, roots[i], outside[i]);
        total -= outside[i] > 0 ? outside[i] : 0;
    }
    add_outside(tree, TREE_ROOT, total);
    free(outside);
}

bool calltree_of_scopes(CallTree *tree, const Profile *profile, StackOptions options, Error *error)
{
    uint32_t event;
    if (!choose_event(profile, options.event, &event, error))
        return false;
    const char *const name = profile->events.items[event].name;
    if (!event_is_in_blocks(&profile->events.items[event]))
        return error_set(error, "named scopes do not count %s", name);

    *tree = calltree_new(name, CALLS_STACKS);
    uint32_t *const roots = add_threads(tree, profile, options.threads);
    add_contexts(tree, roots, profile, &profile->scopes, event);
    add_unscoped(tree, profile, roots, event);
    free(roots);
    calltree_finish(tree);
    return true;
}
