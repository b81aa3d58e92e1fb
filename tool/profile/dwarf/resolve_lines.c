/* The new profile's sums are the old one's, so no addition to it can fail. */
#include "profile/dwarf/resolve_lines.h"

#include "base/text.h"
#include "profile/builder.h"

#include <stdlib.h>
#include <string.h>

#define ENTRY_PREFIX "@0x"

typedef struct {
    const Profile *from;
    Profile *to;
    DebugObjects objects;
    FunctionId *functions;             /* the new id of each old one */
    bool *merged;                      /* by new id: it stands for several namesakes */
    const char *last_file, *last_copy; /* neighbouring instructions mostly share a file */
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

static Place resolve_place(Resolver *resolver, FunctionId old, uint64_t address)
{
    return look_up(resolver, resolver->from->functions.items[old].object, address,
                   resolver->to->functions.items[resolver->functions[old]].file);
}

static FunctionId resolve_function(Resolver *resolver, const Function *old)
{
    Function function = {
        .object = copy_path(resolver, old->object),
        .name = copy(resolver, old->name),
        .inlined = old->inlined,
    };
    if (starts_with(old->file, ENTRY_PREFIX)) {
        const uint64_t entry = strtoull(old->file + strlen(ENTRY_PREFIX), NULL, 16);
        function.file = look_up(resolver, old->object, entry, copy(resolver, UNKNOWN_FILE)).file;
    } else {
        function.file = copy(resolver, old->file);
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
        .is_irgrind = old->is_irgrind,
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
                         resolve_place(resolver, position->function, position->place.address),
                         cost_row(&from->position_costs, i), position->given, &resolver->unused);
    }
    Cost *const nothing = mem_alloc(from->events.count, sizeof *nothing);
    for (size_t i = 0; i < from->sites.count; i++) {
        const Site *const site = &from->sites.items[i];
        const Edge *const old = &from->edges.items[site->edge];
        const Edge edge = {resolver->functions[old->caller], resolver->functions[old->callee],
                           site->calls};
        /* A call between namesakes has become a recursion, which has no cost of its own. */
        profile_add_call(to, edge, resolve_place(resolver, old->caller, site->place.address),
                         edge.caller == edge.callee ? nothing : cost_row(&from->site_costs, i),
                         site->given, &resolver->unused);
    }
    free(nothing);
    /* The builder has put all self costs in the last part. */
    const size_t size = from->parts.count * from->events.count * sizeof(Cost);
    memcpy(to->part_costs.values, from->part_costs.values, size);
    memcpy(to->part_summaries.values, from->part_summaries.values, size);
}

static void resolve_blocks(Resolver *resolver)
{
    VEC_EACH (old, &resolver->from->blocks) {
        Block block = *old;
        block.function = resolver->functions[old->function];
        block.place = resolve_place(resolver, old->function, old->place.address);
        block.lengths = copy(resolver, old->lengths);
        profile_add_block(resolver->to, block, &resolver->unused);
    }
    VEC_EACH (old, &resolver->from->call_instructions) {
        CallInstruction call = *old;
        call.caller = resolver->functions[old->caller];
        call.callee = resolver->functions[old->callee];
        call.cost = call.caller == call.callee ? 0 : old->cost;
        profile_add_call_instruction(resolver->to, call, &resolver->unused);
    }
}

/* No function may stand twice on a path, so a context joins an ancestor of the same function. */
static void fold_merged_function(const Resolver *resolver, Context *context)
{
    const Context *const contexts = resolver->to->contexts.items;
    if (!resolver->merged[context->function])
        return;
    for (uint32_t above = context->parent; above != NO_ID; above = contexts[above].parent)
        if (contexts[above].function == context->function)
            context->parent = contexts[above].parent;
}

/* Threads and scopes keep their ids. Contexts merge where their functions did. */
static void copy_trees(Resolver *resolver)
{
    const Profile *const from = resolver->from;
    VEC_EACH (old, &from->threads) {
        const Thread thread = {copy(resolver, old->command), copy(resolver, old->pid),
                               copy(resolver, old->name), old->number};
        profile_add_thread(resolver->to, thread);
    }
    VEC_EACH (old, &from->scopes) {
        Scope scope = *old;
        scope.name = copy(resolver, old->name);
        uint32_t id;
        profile_add_scope(resolver->to, scope, &id, &resolver->unused);
    }
    uint32_t *const ids = mem_alloc(from->contexts.count, sizeof *ids);
    for (size_t i = 0; i < from->contexts.count; i++) {
        Context context = from->contexts.items[i];
        context.function = resolver->functions[context.function];
        context.parent = context.parent == NO_ID ? NO_ID : ids[context.parent];
        fold_merged_function(resolver, &context);
        profile_add_context(resolver->to, context, &ids[i], &resolver->unused);
    }
    free(ids);
}

Profile *profile_resolve_lines(const Profile *deferred, DebugCache *cache, PathMap map)
{
    Resolver resolver = {
        .from = deferred,
        .to = profile_new(KEEP_ALL & ~KEEP_ADDRESSES),
        .objects = debug_objects_begin(cache, deferred, map, true),
        .functions = mem_alloc(deferred->functions.count, sizeof(FunctionId)),
        .merged = mem_alloc(deferred->functions.count, sizeof(bool)),
    };
    copy_header(&resolver);
    for (FunctionId id = 0; id < deferred->functions.count; id++) {
        const size_t known = resolver.to->functions.count;
        resolver.functions[id] = resolve_function(&resolver, &deferred->functions.items[id]);
        resolver.merged[resolver.functions[id]] = resolver.functions[id] < known;
    }
    resolve_body(&resolver);
    resolve_blocks(&resolver);
    copy_trees(&resolver);
    free(resolver.functions);
    free(resolver.merged);
    debug_objects_end(&resolver.objects);
    return resolver.to;
}
