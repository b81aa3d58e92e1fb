/* The lines that irgrind adds to callgrind's format. */
#include "profile/callgrind/printer.h"
#include "profile/code.h"

#include <inttypes.h>
#include <stdlib.h>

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

static bool is_system_call(const Function *function)
{
    return !function->record && strcmp(function->object, OBJECT_KERNEL) == 0;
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

void put_extension(const Writer *writer)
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
