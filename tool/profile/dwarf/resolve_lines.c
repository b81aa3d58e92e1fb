/* The new profile's sums are the old one's, so no addition to it can fail. */
#include "profile/dwarf/resolve_lines.h"

#include "base/text.h"
#include "profile/builder.h"
#include "profile/python_lines.h"
#include "protocol/extension.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Profile *from;
    Profile *to;
    DebugObjects objects;
    FunctionId *functions;             /* the new id of each old one */
    const char *last_file, *last_copy; /* neighbouring instructions mostly share a file */
    Cost *zeros;                       /* one for each event */
    Error unused;
} Resolver;

static const char *copy(const Resolver *resolver, const char *text)
{
    return profile_string(resolver->to, text);
}

static const char *copy_path(const Resolver *resolver, const char *path)
{
    char *const real = path_map_apply(resolver->objects.map, path);
    const char *const copied = copy(resolver, real);
    free(real);
    return copied;
}

/* Code without a line is put in `otherwise`. */
static Place look_up(Resolver *resolver, const char *path, uint64_t address, const char *otherwise)
{
    DebugObject *const object = debug_objects_get(&resolver->objects, path);
    const SourceLine source = object ? debug_line_at(object, address) : (SourceLine){0};
    if (!source.file)
        return (Place){otherwise, address, 0};
    if (source.file != resolver->last_file) {
        resolver->last_file = source.file;
        resolver->last_copy = copy_path(resolver, source.file);
    }
    return (Place){resolver->last_copy, address, source.line};
}

static Place resolve_place(Resolver *resolver, FunctionId old, Place place)
{
    const Function *const function = &resolver->to->functions.items[resolver->functions[old]];
    if (object_is_script(function->object))
        return (Place){function->file, place.address,
                       place.line ? place.line : function_line(function)};
    if (!place.address) /* where the events of stacks are */
        return (Place){.file = function->file};
    return look_up(resolver, resolver->from->functions.items[old].object, place.address,
                   function->file);
}

static FunctionId resolve_function(Resolver *resolver, const Function *old)
{
    Function function = {
        .object = copy_path(resolver, old->object),
        .name = copy(resolver, old->name),
        .inlined = old->inlined,
        .line = old->line,
    };
    if (starts_with(old->file, DEFERRED_FILE)) {
        const uint64_t entry = strtoull(old->file + strlen(DEFERRED_FILE), NULL, 16);
        function.file = look_up(resolver, old->object, entry, copy(resolver, UNKNOWN_NAME)).file;
    } else {
        function.file = copy_path(resolver, old->file);
    }
    return old->record ? profile_add_record(resolver->to, function)
                       : profile_add_function(resolver->to, function);
}

static void copy_part(const Resolver *resolver, const Part *old)
{
    Part *const part = profile_add_part(resolver->to);
    *part = (Part){
        .path = copy(resolver, old->path),
        .creator = copy(resolver, old->creator),
        .command = copy(resolver, old->command),
        .pid = copy(resolver, old->pid),
        .number = copy(resolver, old->number),
        .thread = copy(resolver, old->thread),
        .trigger = copy(resolver, old->trigger),
        .detail = old->detail,
        .extension = old->extension,
        .stated = old->stated,
    };
    VEC_EACH (description, &old->descriptions)
        VEC_PUSH(&part->descriptions, copy(resolver, *description));
}

static void copy_header(const Resolver *resolver)
{
    const Profile *const from = resolver->from;
    Profile *const to = resolver->to;
    VEC_EACH (event, &from->events) {
        const uint32_t id = profile_add_event(to, copy(resolver, event->name));
        to->events.items[id] = *event;
        to->events.items[id].name = copy(resolver, event->name);
        to->events.items[id].label = copy(resolver, event->label);
    }
    VEC_EACH (part, &from->parts)
        copy_part(resolver, part);
    VEC_EACH (note, &from->notes)
        if (note->kind != NOTE_LINES)
            profile_add_note(to, (Note){note->kind, copy(resolver, note->text)});
    VEC_EACH (object, &from->objects)
        profile_add_object(
            to, (Object){copy_path(resolver, object->path), copy(resolver, object->build_id)});
}

static void resolve_body(Resolver *resolver)
{
    const Profile *const from = resolver->from;
    Profile *const to = resolver->to;
    for (size_t i = 0; i < from->positions.count; i++) {
        const Position *const position = &from->positions.items[i];
        profile_add_self(to, resolver->functions[position->function],
                         resolve_place(resolver, position->function, position->place),
                         cost_row(&from->position_costs, i), position->given, &resolver->unused);
    }

    for (size_t i = 0; i < from->sites.count; i++) {
        const Site *const site = &from->sites.items[i];
        const Edge *const old = &from->edges.items[site->edge];
        const Edge edge = {resolver->functions[old->caller], resolver->functions[old->callee],
                           site->calls};
        /* A call between two symbols that merged has become a recursion, which has no cost. */
        profile_add_call(to, edge, resolve_place(resolver, old->caller, site->place),
                         edge.caller == edge.callee ? resolver->zeros
                                                    : cost_row(&from->site_costs, i),
                         site->given, &resolver->unused);
    }

    /* The builder has put all self costs in the last part. */
    const size_t size = from->parts.count * from->events.count * sizeof(Cost);
    memcpy(to->part_costs.values, from->part_costs.values, size);
    memcpy(to->part_summaries.values, from->part_summaries.values, size);
}

static void resolve_blocks(Resolver *resolver)
{
    const Profile *const from = resolver->from;
    const uint32_t events = (uint32_t)from->events.count;
    for (size_t i = 0; i < from->blocks.count; i++) {
        Block block = from->blocks.items[i];
        block.place = resolve_place(resolver, block.function, block.place);
        block.function = resolver->functions[block.function];
        block.lengths = copy(resolver, block.lengths);
        profile_add_block(resolver->to, block, cost_row(&from->block_costs, i), events,
                          &resolver->unused);
    }
    for (size_t i = 0; i < from->call_instructions.count; i++) {
        CallInstruction call = from->call_instructions.items[i];
        call.caller = resolver->functions[call.caller];
        call.callee = resolver->functions[call.callee];
        profile_add_call_instruction(resolver->to, call, cost_row(&from->call_instruction_costs, i),
                                     call.caller == call.callee ? 0 : events, &resolver->unused);
    }
}

/* Contexts merge where their functions did. */
static void copy_tree(Resolver *resolver, const ContextTree *from, ContextTree *to)
{
    uint32_t *const ids = mem_alloc(from->nodes.count, sizeof *ids);
    for (size_t i = 0; i < from->nodes.count; i++) {
        Context node = from->nodes.items[i];
        node.parent = node.parent == NO_ID ? NO_ID : ids[node.parent];
        if (to == &resolver->to->scopes) {
            node.frame = intern_number(&resolver->to->strings,
                                       resolver->from->strings.strings.items[node.frame]);
        } else {
            node.frame = resolver->functions[node.frame];
            /* As elsewhere, a function that calls itself stays in its context. */
            const Context *const above =
                node.parent == NO_ID ? NULL : &to->nodes.items[node.parent];
            if (above && above->frame == node.frame)
                node.parent = above->parent;
        }
        profile_add_context(resolver->to, to, node, cost_row(&from->self_costs, i),
                            (uint32_t)from->self_costs.width, &ids[i], &resolver->unused);
    }
    free(ids);
}

/* Threads keep their ids. */
static void copy_threads(Resolver *resolver)
{
    VEC_EACH (old, &resolver->from->threads) {
        const Thread thread = {copy(resolver, old->command), copy(resolver, old->pid),
                               copy(resolver, old->name), old->number};
        profile_add_thread(resolver->to, thread);
    }
    copy_tree(resolver, &resolver->from->scopes, &resolver->to->scopes);
    copy_tree(resolver, &resolver->from->contexts, &resolver->to->contexts);
}

Profile *profile_resolve_lines(const Profile *deferred, DebugCache *cache, PathMap map)
{
    Resolver resolver = {
        .from = deferred,
        .to = profile_new(KEEP_ALL & ~KEEP_ADDRESSES),
        .objects = debug_objects_begin(cache, deferred, map, true),
        .functions = mem_alloc(deferred->functions.count, sizeof(FunctionId)),
        .zeros = mem_alloc(deferred->events.count, sizeof(Cost)),
    };
    copy_header(&resolver);
    for (FunctionId id = 0; id < deferred->functions.count; id++) {
        resolver.functions[id] = resolve_function(&resolver, &deferred->functions.items[id]);
        profile_add_root(resolver.to, resolver.functions[id], cost_row(&deferred->root_costs, id),
                         (uint32_t)deferred->events.count, &resolver.unused);
    }
    profile_find_python_lines(resolver.to);
    resolve_body(&resolver);
    resolve_blocks(&resolver);
    copy_threads(&resolver);
    free(resolver.functions);
    free(resolver.zeros);
    debug_objects_end(&resolver.objects);
    return resolver.to;
}
