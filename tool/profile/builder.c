#include "profile/builder.h"

#include "profile/builder_state.h"
#include "profile/demangle.h"

#include <string.h>

#define FIND_OR_APPEND(id, vec, kind, ...) \
    INDEX_FIND_OR_APPEND(id, &profile->keys->index[kind], vec, __VA_ARGS__)

static uint64_t hash_three(uint64_t first, uint64_t second, uint64_t third)
{
    return hash_mix(hash_mix(first, second), third);
}

static uint64_t pack(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint64_t hash_place(uint32_t owner, Place place)
{
    return hash_three(pack(owner, place.line), (uintptr_t)place.file, place.address);
}

static bool same_place(Place a, Place b)
{
    return a.line == b.line && a.file == b.file && a.address == b.address;
}

/* Counts `value` toward a bound. Neither term passes 2^63, so the sum cannot wrap. */
static bool fits(uint64_t *magnitude, int64_t value)
{
    *magnitude += value < 0 ? -(uint64_t)value : (uint64_t)value;
    return *magnitude <= INT64_MAX;
}

static inline bool costs_fit(Profile *profile, const Cost *costs, uint32_t given, Error *error)
{
    for (uint32_t event = 0; event < given; event++)
        if (!fits(&profile->keys->event_magnitudes[event], costs[event]))
            return error_set(error, "the costs of %s add up to more than 63 bits hold",
                             profile->events.items[event].name);
    return true;
}

static bool extension_fits(Profile *profile, int64_t count, const Cost *costs, uint32_t given,
                           Error *error)
{
    uint64_t *const magnitude = &profile->keys->extension_magnitude;
    bool ok = fits(magnitude, count);
    for (uint32_t event = 0; ok && event < given; event++)
        ok = fits(magnitude, costs[event]);
    return ok || error_set(error, "the extension lines' counts add up to more than 63 bits hold");
}

const char *profile_string(Profile *profile, const char *text)
{
    return intern_string(&profile->strings, text);
}

const char *profile_demangled(Profile *profile, const char *symbol)
{
    char *const plain = demangle(symbol);
    const char *const name = profile_string(profile, plain ? plain : symbol);
    free(plain);
    return name;
}

uint32_t profile_add_event(Profile *profile, const char *name)
{
    const uint32_t known = profile_find_event(profile, name);
    if (known != NO_ID)
        return known;
    const size_t event = profile->events.count;
    const char *const no_label = profile_string(profile, "");
    VEC_PUSH(&profile->events, (Event){.name = name, .label = no_label});

    struct ProfileKeys *const keys = profile->keys;
    keys->event_magnitudes = mem_resize(keys->event_magnitudes, event + 1, sizeof(uint64_t));
    keys->event_magnitudes[event] = 0;
    profile->total = mem_resize(profile->total, event + 1, sizeof(Cost));
    profile->total[event] = 0;
    CostTable *const tables[] = {&profile->self_costs,          &profile->position_costs,
                                 &profile->edge_costs,          &profile->site_costs,
                                 &profile->part_costs,          &profile->part_summaries,
                                 &profile->block_costs,         &profile->call_instruction_costs,
                                 &profile->contexts.self_costs, &profile->scopes.self_costs,
                                 &profile->root_costs};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        cost_table_widen(tables[i], event + 1);
    return (uint32_t)event;
}

Part *profile_add_part(Profile *profile)
{
    const char *const none = profile_string(profile, "");
    VEC_PUSH(&profile->parts, (Part){.path = none,
                                     .creator = none,
                                     .command = none,
                                     .pid = none,
                                     .number = none,
                                     .thread = none,
                                     .trigger = none});
    cost_table_extend(&profile->part_costs, 1);
    cost_table_extend(&profile->part_summaries, 1);
    return &profile->parts.items[profile->parts.count - 1];
}

FunctionId profile_add_function(Profile *profile, Function function)
{
    FunctionId id;
    FIND_OR_APPEND(
        id, &profile->functions, KEY_FUNCTION,
        hash_three((uintptr_t)function.name, (uintptr_t)function.file, (uintptr_t)function.object),
        known->name == function.name && known->file == function.file &&
            known->object == function.object && known->inlined == function.inlined,
        function);
    profile->functions.items[id].line =
        line_merge(profile->functions.items[id].line, function.line);
    cost_row_or_append(&profile->self_costs, id);
    cost_row_or_append(&profile->root_costs, id);
    return id;
}

FunctionId profile_add_record(Profile *profile, Function function)
{
    const FunctionId id = profile_add_function(profile, function);
    profile->functions.items[id].record = ++profile->keys->records;
    return id;
}

static uint32_t find_position(Profile *profile, FunctionId function, Place place)
{
    uint32_t id = profile->keys->last_position;
    if (id < profile->positions.count && profile->positions.items[id].function == function &&
        same_place(profile->positions.items[id].place, place))
        return id;
    FIND_OR_APPEND(id, &profile->positions, KEY_POSITION, hash_place(function, place),
                   known->function == function && same_place(known->place, place),
                   (Position){.place = place, .function = function});
    return profile->keys->last_position = id;
}

bool profile_add_self(Profile *profile, FunctionId function, Place place, const Cost *costs,
                      uint32_t given, Error *error)
{
    if (!costs_fit(profile, costs, given, error))
        return false;
    Cost *const self = cost_row(&profile->self_costs, function);
    Cost *const part = cost_row(&profile->part_costs, profile->parts.count - 1);
    for (uint32_t event = 0; event < given; event++) {
        const Cost cost = costs[event];
        profile->total[event] += cost;
        self[event] += cost;
        part[event] += cost;
    }
    if (!(profile->keep & KEEP_LINES))
        return true;

    if (!(profile->keep & KEEP_ADDRESSES))
        place.address = 0;
    const uint32_t id = find_position(profile, function, place);
    costs_add(cost_row_or_append(&profile->position_costs, id), costs, given);
    if (profile->positions.items[id].given < given)
        profile->positions.items[id].given = given;
    return true;
}

bool profile_add_call(Profile *profile, Edge edge, Place place, const Cost *costs, uint32_t given,
                      Error *error)
{
    if (!costs_fit(profile, costs, given, error))
        return false;
    if (!fits(&profile->keys->call_magnitude, edge.calls))
        return error_set(error, "the call counts add up to more than 63 bits hold");
    EdgeId edge_id;
    FIND_OR_APPEND(edge_id, &profile->edges, KEY_EDGE, hash_mix(edge.caller, edge.callee),
                   known->caller == edge.caller && known->callee == edge.callee,
                   (Edge){.caller = edge.caller, .callee = edge.callee});
    profile->edges.items[edge_id].calls += edge.calls;
    costs_add(cost_row_or_append(&profile->edge_costs, edge_id), costs, given);
    if (!(profile->keep & KEEP_LINES))
        return true;

    if (!(profile->keep & KEEP_ADDRESSES))
        place.address = 0;
    uint32_t id;
    FIND_OR_APPEND(id, &profile->sites, KEY_SITE, hash_place(edge_id, place),
                   known->edge == edge_id && same_place(known->place, place),
                   (Site){.place = place, .edge = edge_id});
    Site *const site = &profile->sites.items[id];
    site->calls += edge.calls;
    if (site->given < given)
        site->given = given;
    costs_add(cost_row_or_append(&profile->site_costs, id), costs, given);
    return true;
}

bool profile_add_root(Profile *profile, FunctionId function, const Cost *costs, uint32_t given,
                      Error *error)
{
    if (!costs_fit(profile, costs, given, error))
        return false;
    costs_add(cost_row(&profile->root_costs, function), costs, given);
    return true;
}

void profile_add_note(Profile *profile, Note note)
{
    uint32_t id;
    FIND_OR_APPEND(id, &profile->notes, KEY_NOTE, hash_mix(note.kind, (uintptr_t)note.text),
                   known->kind == note.kind && known->text == note.text, note);
}

void profile_add_object(Profile *profile, Object object)
{
    uint32_t id;
    FIND_OR_APPEND(id, &profile->objects, KEY_OBJECT,
                   hash_mix((uintptr_t)object.path, (uintptr_t)object.build_id),
                   known->path == object.path && known->build_id == object.build_id, object);
}

ThreadId profile_add_thread(Profile *profile, Thread thread)
{
    ThreadId id;
    FIND_OR_APPEND(id, &profile->threads, KEY_THREAD,
                   hash_three(thread.number, (uintptr_t)thread.pid, (uintptr_t)thread.command),
                   known->number == thread.number && known->pid == thread.pid &&
                       known->command == thread.command,
                   thread);
    profile->threads.items[id].name = thread.name;
    return id;
}

bool profile_add_block(Profile *profile, Block block, const Cost *costs, uint32_t given,
                       Error *error)
{
    if (!(profile->keep & KEEP_BLOCKS))
        return true;
    if (!extension_fits(profile, block.executions, costs, given, error))
        return false;
    uint32_t id;
    FIND_OR_APPEND(id, &profile->blocks, KEY_BLOCK,
                   hash_mix(pack(block.function, block.size), block.place.address),
                   known->function == block.function && known->size == block.size &&
                       known->place.address == block.place.address,
                   (Block){block.place, block.function, block.size, block.lengths, 0});
    profile->blocks.items[id].executions += block.executions;
    costs_add(cost_row_or_append(&profile->block_costs, id), costs, given);
    return true;
}

bool profile_add_call_instruction(Profile *profile, CallInstruction call, const Cost *costs,
                                  uint32_t given, Error *error)
{
    if (!(profile->keep & KEEP_BLOCKS))
        return true;
    if (!extension_fits(profile, call.calls, costs, given, error))
        return false;
    uint32_t id;
    FIND_OR_APPEND(id, &profile->call_instructions, KEY_CALL_INSTRUCTION,
                   hash_mix(pack(call.caller, call.callee), call.address),
                   known->caller == call.caller && known->callee == call.callee &&
                       known->address == call.address,
                   (CallInstruction){call.caller, call.callee, call.address, 0});
    profile->call_instructions.items[id].calls += call.calls;
    costs_add(cost_row_or_append(&profile->call_instruction_costs, id), costs, given);
    return true;
}

bool profile_add_context(Profile *profile, ContextTree *tree, Context context, const Cost *costs,
                         uint32_t given, uint32_t *id, Error *error)
{
    *id = NO_ID;
    if (tree == &profile->contexts && !(profile->keep & KEEP_STACKS))
        return true;
    if (!extension_fits(profile, context.calls, costs, given, error))
        return false;
    INDEX_FIND_OR_APPEND(*id, &tree->index, &tree->nodes,
                         hash_mix(pack(context.thread, context.parent), context.frame),
                         known->thread == context.thread && known->parent == context.parent &&
                             known->frame == context.frame,
                         (Context){context.thread, context.parent, context.frame, 0});
    tree->nodes.items[*id].calls += context.calls;
    costs_add(cost_row_or_append(&tree->self_costs, *id), costs, given);
    return true;
}

ContextTree profile_take_contexts(Profile *profile)
{
    ContextTree taken = profile->contexts;
    index_free(&taken.index);
    profile->contexts = (ContextTree){.self_costs.width = profile->events.count};
    VEC_EACH (context, &taken.nodes)
        profile->keys->extension_magnitude -= (uint64_t)context->calls;
    return taken;
}

#define MOVE(table, costs)                                         \
    (taken->table = profile->table, taken->costs = profile->costs, \
     memset(&profile->table, 0, sizeof profile->table), profile->costs = none)

Profile *profile_take_functions(Profile *profile)
{
    const size_t events = profile->events.count;
    const CostTable none = {.width = events};
    Profile *const taken = profile_new(profile->keep);
    taken->contexts = profile_take_contexts(profile);
    MOVE(functions, self_costs);
    MOVE(positions, position_costs);
    MOVE(edges, edge_costs);
    MOVE(sites, site_costs);
    MOVE(blocks, block_costs);
    MOVE(call_instructions, call_instruction_costs);
    taken->root_costs = profile->root_costs;
    profile->root_costs = none;

    struct ProfileKeys *const keys = profile->keys;
    static const KeyKind moved[] = {KEY_FUNCTION, KEY_POSITION, KEY_EDGE,
                                    KEY_SITE,     KEY_BLOCK,    KEY_CALL_INSTRUCTION};
    for (size_t i = 0; i < COUNT_OF(moved); i++)
        index_free(&keys->index[moved[i]]);
    keys->call_magnitude = keys->extension_magnitude = 0;
    memset(keys->event_magnitudes, 0, events * sizeof *keys->event_magnitudes);
    memset(profile->total, 0, events * sizeof *profile->total);
    return taken;
}
