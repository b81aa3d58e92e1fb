#include "profile/callgrind/writer.h"

#include "profile/code.h"

#include <inttypes.h>
#include <stdlib.h>

/* The sets of ids, each with a bit in Writer.declared. A string's id is its interned number. */
typedef enum {
    BODY_OBJECTS = 1,
    BODY_FILES = 2,
    BODY_FUNCTIONS = 4,
    EXTENSION_OBJECTS = 8,
    EXTENSION_FILES = 16,
    EXTENSION_NAMES = 32
} IdSet;

typedef struct {
    const Profile *profile;
    FILE *stream;
    uint8_t *declared;       /* per string */
    bool *function_declared; /* in the extension lines */
    bool has_addresses;
    bool has_all_events;   /* in roots, call instructions and contexts */
    uint32_t ir, syscalls; /* those events, or NO_ID */
    const char *object;    /* in force */
    const char *file;
} Writer;

/* Ends a line with text, which must not break it. */
static void put_last(const Writer *writer, const char *text)
{
    for (; *text; text++)
        putc_unlocked(*text == '\n' || *text == '\r' ? '?' : *text, writer->stream);
    putc_unlocked('\n', writer->stream);
}

static void put_line(const Writer *writer, const char *key, const char *text)
{
    fputs(key, writer->stream);
    put_last(writer, text);
}

/* For the lines that come by the thousand, where fprintf would take most of the time. */
static inline void put_number(const Writer *writer, const char *prefix, uint64_t value,
                              unsigned base)
{
    char digits[20];
    size_t count = 0;
    do
        digits[count++] = "0123456789abcdef"[value % base];
    while (value /= base);
    for (; *prefix; prefix++)
        putc_unlocked(*prefix, writer->stream);
    while (count)
        putc_unlocked(digits[--count], writer->stream);
}

static void put_fields(const Writer *writer, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(writer, values[i] < 0 ? " -" : " ",
                   values[i] < 0 ? -(uint64_t)values[i] : (uint64_t)values[i], 10);
}

static void put_costs(const Writer *writer, const Cost *costs, size_t count)
{
    put_fields(writer, costs, count);
    putc_unlocked('\n', writer->stream);
}

/* Ends a line with those of the first `given` costs that the body has columns for. */
static void put_body_costs(const Writer *writer, const Cost *costs, size_t given)
{
    for (size_t event = 0; event < given; event++)
        if (event_is_column(&writer->profile->events.items[event]))
            put_fields(writer, &costs[event], 1);
    putc_unlocked('\n', writer->stream);
}

/* Whether a position or a site is there only for the events of stacks. */
static bool is_of_stacks(const Writer *writer, const Cost *costs, size_t given)
{
    const Event *const events = writer->profile->events.items;
    for (size_t event = 0; event < given; event++)
        if (!events[event].of_stacks && costs[event] != 0)
            return false;
    return given > 0 && events[given - 1].of_stacks;
}

static uint32_t id_of(const char *string)
{
    return interned_number(string) + 1;
}

/* Whether the string is new to the set. From now on it is not. */
static bool declare(const Writer *writer, IdSet set, const char *string)
{
    uint8_t *const sets = &writer->declared[interned_number(string)];
    const bool is_new = !(*sets & set);
    *sets |= set;
    return is_new;
}

static void put_name(const Writer *writer, const char *key, IdSet set, const char *name)
{
    if (*name == '\0') {
        fprintf(writer->stream, "%s=\n", key); /* an id cannot be given an empty name */
        return;
    }
    fputs(key, writer->stream);
    put_number(writer, "=(", id_of(name), 10);
    putc_unlocked(')', writer->stream);
    if (declare(writer, set, name))
        put_line(writer, " ", name);
    else
        putc_unlocked('\n', writer->stream);
}

static void put_function_name(const Writer *writer, const char *key, const Function *function)
{
    if (function->inlined)
        fputs("#:inlined\n", writer->stream);
    put_name(writer, key, BODY_FUNCTIONS, function->name);
}

static void switch_file(Writer *writer, const Function *function, const char *file)
{
    if (file != writer->file)
        put_name(writer, file == function->file ? "fe" : "fi", BODY_FILES, file);
    writer->file = file;
}

/* Positions are absolute, since readers disagree on what a relative one follows. */
static void put_cost_line(const Writer *writer, Place place, const Cost *costs, size_t given)
{
    if (writer->has_addresses)
        put_number(writer, "0x", place.address, 16);
    put_number(writer, writer->has_addresses ? " " : "", place.line, 10);
    put_body_costs(writer, costs, given);
}

static void put_call(Writer *writer, Site site, const Cost *costs)
{
    if (site.calls == 0 && is_of_stacks(writer, costs, site.given))
        return;
    const Profile *const profile = writer->profile;
    const Edge *const edge = &profile->edges.items[site.edge];
    const Function *const callee = &profile->functions.items[edge->callee];
    switch_file(writer, &profile->functions.items[edge->caller], site.place.file);
    if (callee->object != writer->object)
        put_name(writer, "cob", BODY_OBJECTS, callee->object);
    if (callee->file != writer->file)
        put_name(writer, "cfi", BODY_FILES, callee->file);
    put_function_name(writer, "cfn", callee);
    fprintf(writer->stream, "calls=%" PRId64 " %s\n", site.calls,
            writer->has_addresses ? "0 0" : "0");
    put_cost_line(writer, site.place, costs, site.given);
}

static void open_record(Writer *writer, const Function *function)
{
    putc_unlocked('\n', writer->stream);
    if (function->object != writer->object)
        put_name(writer, "ob", BODY_OBJECTS, function->object);
    if (function->file != writer->file)
        put_name(writer, "fl", BODY_FILES, function->file);
    put_function_name(writer, "fn", function);
    writer->object = function->object;
    writer->file = function->file;
}

static uint32_t caller_of_site(const void *context, uint32_t site)
{
    const Profile *const profile = context;
    return profile->edges.items[profile->sites.items[site].edge].caller;
}

static void put_lines(Writer *writer, FunctionId id, const Groups *positions, const Groups *sites)
{
    const Profile *const profile = writer->profile;
    GROUP_EACH (at, positions, id) {
        const Position *const position = &profile->positions.items[*at];
        const Cost *const costs = cost_row(&profile->position_costs, *at);
        if (is_of_stacks(writer, costs, position->given))
            continue;
        switch_file(writer, &profile->functions.items[id], position->place.file);
        put_cost_line(writer, position->place, costs, position->given);
    }
    GROUP_EACH (at, sites, id)
        put_call(writer, profile->sites.items[*at], cost_row(&profile->site_costs, *at));
}

/* For a profile that kept no lines. */
static void put_sums(Writer *writer, FunctionId id, const Groups *edges)
{
    const Profile *const profile = writer->profile;
    const uint32_t events = (uint32_t)profile->events.count;
    const Place nowhere = {.file = writer->file};
    put_cost_line(writer, nowhere, cost_row(&profile->self_costs, id), events);
    GROUP_EACH (at, edges, id)
        put_call(writer, (Site){nowhere, *at, events, profile->edges.items[*at].calls},
                 cost_row(&profile->edge_costs, *at));
}

static int compare_records(const void *left, const void *right, void *functions)
{
    const FunctionId a = *(const FunctionId *)left;
    const FunctionId b = *(const FunctionId *)right;
    const uint64_t key_a = (uint64_t)((const Function *)functions)[a].record << 32 | a;
    const uint64_t key_b = (uint64_t)((const Function *)functions)[b].record << 32 | b;
    return COMPARE(key_a, key_b);
}

static bool is_system_call(const Function *function)
{
    return !function->record && strcmp(function->object, OBJECT_KERNEL) == 0;
}

static void put_body(Writer *writer)
{
    const Profile *const profile = writer->profile;
    const size_t count = profile->functions.count;
    const bool has_lines = profile->keep & KEEP_LINES;
    Groups positions = GROUPS_BY(&profile->positions, function, count);
    Groups calls = has_lines ? groups_make(profile->sites.count, count, caller_of_site, profile)
                             : GROUPS_BY(&profile->edges, caller, count);
    FunctionId *const order = mem_alloc(count, sizeof *order);
    for (FunctionId id = 0; id < count; id++)
        order[id] = id;
    qsort_r(order, count, sizeof *order, compare_records, profile->functions.items);

    for (size_t i = 0; i < count; i++) {
        const FunctionId id = order[i];
        const Function *const function = &profile->functions.items[id];
        const Cost *const self = cost_row(&profile->self_costs, id);
        if (!function->record && !group_size(&calls, id) &&
            (is_of_stacks(writer, self, profile->events.count) ||
             (costs_are_zero(self, profile->events.count) && !group_size(&positions, id))))
            continue;
        open_record(writer, function);
        if (has_lines)
            put_lines(writer, id, &positions, &calls);
        else
            put_sums(writer, id, &calls);
        switch_file(writer, function, function->file);
    }
    putc_unlocked('\n', writer->stream);
    free(order);
    groups_free(&positions);
    groups_free(&calls);
}

static void put_header(const Writer *writer)
{
    const Profile *const profile = writer->profile;
    const Part *const part = &profile->parts.items[0];
    fputs("# callgrind format\nversion: 1\n", writer->stream);
    const char *const facts[][2] = {{"creator: ", part->creator},
                                    {"pid: ", part->pid},
                                    {"cmd:  ", part->command},
                                    {"part: ", part->number},
                                    {"thread: ", part->thread}};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (*facts[i][1])
            put_line(writer, facts[i][0], facts[i][1]);
    putc_unlocked('\n', writer->stream);
    VEC_EACH (description, &part->descriptions)
        put_line(writer, "desc: ", *description);
    fprintf(writer->stream, "\npositions: %sline\n", writer->has_addresses ? "instr " : "");
    VEC_EACH (event, &profile->events) {
        if (*event->label) {
            fprintf(writer->stream, "event: %s : ", event->name);
            put_last(writer, event->label);
        }
    }
    fputs("events:", writer->stream);
    VEC_EACH (event, &profile->events)
        if (event_is_column(event))
            fprintf(writer->stream, " %s", event->name);
    fputs("\nsummary:", writer->stream);
    for (size_t event = 0; event < profile->events.count; event++)
        if (event_is_column(&profile->events.items[event]))
            fprintf(writer->stream, " %" PRId64, profile_summary(profile, event));
    putc_unlocked('\n', writer->stream);
}

static const char *word_or_dash(const char *word)
{
    return *word ? word : "-";
}

static void put_object(const Writer *writer, Object object)
{
    fprintf(writer->stream, "#:object %" PRIu32 " %s ", id_of(object.path),
            word_or_dash(object.build_id));
    put_last(writer, object.path);
}

static uint32_t extension_file(const Writer *writer, const char *file)
{
    if (declare(writer, EXTENSION_FILES, file)) {
        fprintf(writer->stream, "#:file %" PRIu32 " ", id_of(file));
        put_last(writer, file);
    }
    return id_of(file);
}

/* The function's id in extension lines, declared first if need be. */
static uint32_t extension_function(const Writer *writer, FunctionId id)
{
    if (writer->function_declared[id])
        return id + 1;
    writer->function_declared[id] = true;
    const Function *const function = &writer->profile->functions.items[id];
    if (declare(writer, EXTENSION_OBJECTS, function->object))
        put_object(writer, (Object){function->object, ""});
    const uint32_t file = extension_file(writer, function->file);
    fprintf(writer->stream, "%s#:function %" PRIu32 " %" PRIu32 " %" PRIu32 " ",
            function->inlined ? "#:inlined\n" : "", id + 1, id_of(function->object), file);
    put_last(writer, function->name);
    if (function_line(function))
        fprintf(writer->stream, "#:defined %" PRIu32 " %" PRIu32 "\n", id + 1, function->line);
    return id + 1;
}

static Cost ir_of(const Writer *writer, const CostTable *costs, size_t row)
{
    return writer->ir == NO_ID ? 0 : cost_row(costs, row)[writer->ir];
}

static void put_extension_costs(const Writer *writer, const CostTable *costs, size_t row)
{
    if (writer->has_all_events)
        put_body_costs(writer, cost_row(costs, row), costs->width);
    else
        put_costs(writer, &(Cost){ir_of(writer, costs, row)}, 1);
}

static void put_blocks(const Writer *writer)
{
    const Profile *const profile = writer->profile;
    for (size_t id = 0; id < profile->blocks.count; id++) {
        const Block *const block = &profile->blocks.items[id];
        const uint32_t function = extension_function(writer, block->function);
        const uint32_t file = extension_file(writer, block->place.file);
        put_number(writer, "#:block ", function, 10);
        put_number(writer, " 0x", block->place.address, 16);
        const int64_t fields[] = {block->size, block->executions,
                                  ir_of(writer, &profile->block_costs, id), file,
                                  block->place.line};
        put_fields(writer, fields, COUNT_OF(fields));
        put_line(writer, " ", word_or_dash(block->lengths));
    }
    for (size_t id = 0; id < profile->call_instructions.count; id++) {
        const CallInstruction *const call = &profile->call_instructions.items[id];
        const uint32_t caller = extension_function(writer, call->caller);
        const uint32_t callee = extension_function(writer, call->callee);
        fprintf(writer->stream, "#:site %" PRIu32 " 0x%" PRIx64 " %" PRIu32 " %" PRId64, caller,
                call->address, callee, call->calls);
        put_extension_costs(writer, &profile->call_instruction_costs, id);
    }
}

/* As lines are numbered in the file: from 1, with 0 for NO_ID. */
static int64_t number_of(uint32_t id)
{
    return id == NO_ID ? 0 : (int64_t)id + 1;
}

static void put_inlined_calls(const Writer *writer)
{
    VEC_EACH (call, &writer->profile->inlined_calls) {
        if (declare(writer, EXTENSION_NAMES, call->name)) {
            fprintf(writer->stream, "#:name %" PRIu32 " ", id_of(call->name));
            put_last(writer, call->name);
        }
        const int64_t fields[] = {number_of(call->outer), id_of(call->name),
                                  extension_file(writer, call->place.file), call->place.line};
        fputs("#:inline", writer->stream);
        put_costs(writer, fields, COUNT_OF(fields));
    }
}

static bool shares_line(const Instruction *before, const Instruction *next)
{
    return next->object == before->object && next->place.address == instruction_end(before) &&
           next->place.file == before->place.file && next->place.line == before->place.line &&
           next->inlined == before->inlined;
}

static void put_code(const Writer *writer)
{
    enum { MOST_PER_LINE = 64 };
    const Instruction *const all = writer->profile->instructions.items;
    const size_t count = writer->profile->instructions.count;
    for (size_t first = 0, next = 0; first < count; first = next) {
        const Place place = all[first].place;
        const int64_t fields[] = {extension_file(writer, place.file), place.line,
                                  number_of(all[first].inlined)};
        if (declare(writer, EXTENSION_OBJECTS, all[first].object))
            put_object(writer, (Object){all[first].object, ""});
        put_number(writer, "#:code ", id_of(all[first].object), 10);
        put_number(writer, " 0x", place.address, 16);
        put_fields(writer, fields, COUNT_OF(fields));
        do {
            putc_unlocked(' ', writer->stream);
            fputs_unlocked(all[next++].bytes, writer->stream);
        } while (next < count && next - first < MOST_PER_LINE &&
                 shares_line(&all[next - 1], &all[next]));
        putc_unlocked('\n', writer->stream);
    }
}

static void put_sources(const Writer *writer)
{
    VEC_EACH (source, &writer->profile->sources) {
        const uint32_t file = extension_file(writer, source->path);
        fprintf(writer->stream, "#:source %" PRIu32 " %s ", file, word_or_dash(source->copy));
        put_last(writer, source->name);
    }
}

static void put_roots(const Writer *writer)
{
    for (FunctionId id = 0; id < writer->profile->functions.count; id++) {
        if (ir_of(writer, &writer->profile->root_costs, id) == 0)
            continue;
        const uint32_t function = extension_function(writer, id);
        put_number(writer, "#:root ", function, 10);
        put_extension_costs(writer, &writer->profile->root_costs, id);
    }
}

/* The events of stacks, for the node with that number. */
static void put_extra(const Writer *writer, uint32_t number, const Cost *costs, Cost ir)
{
    Cost columns[MAX_EVENTS];
    size_t count = 0, needed = 0;
    for (size_t id = 0; id < writer->profile->events.count; id++) {
        const Event *const event = &writer->profile->events.items[id];
        if (!event->of_stacks)
            continue;
        columns[count] = costs[id] - (event->starts_as_ir ? ir : 0);
        if (columns[count++] != 0)
            needed = count;
    }
    if (needed > 0) {
        put_number(writer, "#:extra ", number, 10);
        put_costs(writer, columns, needed);
    }
}

/* `numbers` has room for a number per node. */
static void put_tree(const Writer *writer, const ContextTree *tree, const Groups *by_thread,
                     ThreadId thread, uint32_t *numbers)
{
    uint32_t count = 0;
    GROUP_EACH (at, by_thread, thread) {
        const Context *const node = &tree->nodes.items[*at];
        const uint32_t parent = node->parent == NO_ID ? 0 : numbers[node->parent];
        const Cost self = ir_of(writer, &tree->self_costs, *at);
        if (tree == &writer->profile->scopes) {
            fprintf(writer->stream, "#:scope %" PRIu32 " %" PRId64 " %" PRId64 " ", parent,
                    node->calls, self);
            put_last(writer, writer->profile->strings.strings.items[node->frame]);
        } else if (parent && writer->syscalls != NO_ID &&
                   is_system_call(&writer->profile->functions.items[node->frame])) {
            fprintf(writer->stream, "#:syscall %" PRIu32 " %" PRId64 " ", parent,
                    cost_row(&tree->self_costs, *at)[writer->syscalls]);
            put_last(writer, writer->profile->functions.items[node->frame].name);
            numbers[*at] = parent;
            continue;
        } else {
            const uint32_t function = extension_function(writer, node->frame);
            put_number(writer, "#:node ", parent, 10);
            put_fields(writer, (int64_t[]){function, node->calls}, 2);
            put_extension_costs(writer, &tree->self_costs, *at);
            put_extra(writer, count + 1, cost_row(&tree->self_costs, *at), self);
        }
        numbers[*at] = ++count;
    }
}

static void put_threads(const Writer *writer)
{
    const Profile *const profile = writer->profile;
    const size_t count = profile->threads.count;
    Groups contexts = GROUPS_BY(&profile->contexts.nodes, thread, count);
    Groups scopes = GROUPS_BY(&profile->scopes.nodes, thread, count);
    uint32_t *const numbers =
        mem_alloc(profile->contexts.nodes.count + profile->scopes.nodes.count, sizeof *numbers);
    Thread last = {.command = profile->parts.items[0].command, .pid = profile->parts.items[0].pid};
    for (ThreadId id = 0; id < count; id++) {
        const Thread thread = profile->threads.items[id];
        if (thread.command != last.command || thread.pid != last.pid) {
            fprintf(writer->stream, "#:process %s ", word_or_dash(thread.pid));
            put_last(writer, thread.command);
        }
        last = thread;
        fprintf(writer->stream, "#:thread %" PRIu32 " ", thread.number);
        put_last(writer, thread.name);
        put_tree(writer, &profile->contexts, &contexts, id, numbers);
        put_tree(writer, &profile->scopes, &scopes, id, numbers);
    }
    free(numbers);
    groups_free(&contexts);
    groups_free(&scopes);
}

static void put_extension(const Writer *writer)
{
    const Profile *const profile = writer->profile;
    const uint32_t version = profile_extension(profile);
    fprintf(writer->stream, "#:irgrind %" PRIu32 "\n#:record %s\n", version > 0 ? version : 1,
            call_detail_keyword(profile_call_detail(profile)));
    if (writer->has_all_events)
        fputs("#:all-events\n", writer->stream);
    VEC_EACH (event, &profile->events)
        if (event->of_stacks && profile->keep & KEEP_STACKS)
            fprintf(writer->stream, "#:event %s%s\n", event->name,
                    event->starts_as_ir ? " Ir" : "");
    VEC_EACH (note, &profile->notes) {
        fprintf(writer->stream, "#:%s ", note_keyword(note->kind));
        put_last(writer, note->text);
    }
    VEC_EACH (object, &profile->objects) {
        declare(writer, EXTENSION_OBJECTS, object->path);
        put_object(writer, *object);
    }
    put_blocks(writer);
    put_inlined_calls(writer);
    put_code(writer);
    put_sources(writer);
    put_roots(writer);
    put_threads(writer);
}

void profile_write(const Profile *profile, FILE *stream)
{
    Writer writer = {
        .profile = profile,
        .stream = stream,
        .ir = profile_find_event(profile, "Ir"),
        .syscalls = profile_find_event(profile, EVENT_SYSCALLS),
        .declared = mem_alloc(profile->strings.strings.count, sizeof *writer.declared),
        .function_declared = mem_alloc(profile->functions.count, sizeof(bool)),
    };
    VEC_EACH (position, &profile->positions)
        writer.has_addresses |= position->place.address != 0;
    VEC_EACH (site, &profile->sites)
        writer.has_addresses |= site->place.address != 0;
    VEC_EACH (event, &profile->events)
        writer.has_all_events |=
            event_is_column(event) && event->in_extension && !event_is_in_blocks(event);
    bool has_extension = false;
    VEC_EACH (part, &profile->parts)
        has_extension |= part->extension > 0;

    put_header(&writer);
    put_body(&writer);
    if (has_extension)
        put_extension(&writer);
    fputs("totals:", stream);
    put_body_costs(&writer, profile->total, profile->events.count);
    free(writer.declared);
    free(writer.function_declared);
}
