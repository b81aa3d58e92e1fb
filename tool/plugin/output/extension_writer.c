#include "output/extension_writer.h"

#include "callstack/syscall_counts.h"
#include "callstack/work.h"
#include "config.h"
#include "count/threads.h"
#include "options/options.h"
#include "options/patterns.h"
#include "output/blocks.h"
#include "output/event_columns.h"
#include "output/out_file.h"
#include "pin/call_traits.h"
#include "pin/processor.h"
#include "protocol/extension.h"
#include "util/notes.h"

#include <pub_tool_libcproc.h>

/* Each of these declares its subject if this part has not yet, and returns its id. */

static UInt object_id(Object *object)
{
    static PartId last;
    if (out_file_assign_id(&object->part_id, &last))
        put_format("#:object %u %s %s\n", object->part_id.id,
                   object->elf.build_id[0] ? object->elf.build_id : "-", object->path->text);
    return object->part_id.id;
}

static UInt file_id(UInt serial)
{
    static PartId last;
    Name *const name = name_at(serial);
    PartId *const part_id = &name->part_ids[AS_EXTENSION_FILE];
    if (out_file_assign_id(part_id, &last))
        put_format("#:file %u %s\n", part_id->id, name->text);
    return part_id->id;
}

static UInt function_id(Function *function)
{
    static PartId last;
    if (out_file_assign_id(&function->part_id, &last)) {
        const UInt object = object_id(function->object);
        const UInt file = file_id(function_source(function).file);
        put_format("#:function %u %u %u ", function->part_id.id, object, file);
        put_text(function->plain.name->text);
        put_char('\n');
        if (function->object->is_script && function->source.line)
            put_format("#:defined %u %u\n", function->part_id.id, function->source.line);
    }
    return function->part_id.id;
}

static void put_facts(Bool is_last_part)
{
    static UInt parts_with_beside; /* a reader keeps equal notes once */
    HChar *const processor = processor_describe();
    put_format("#:irgrind %d\n#:record %s\n#:valgrind " VALGRIND_VERSION " " VALGRIND_PLATFORM
               "\n#:cpu %s\n",
               EXTENSION_VERSION, options_record_name(), processor);
    VG_(free)(processor);
    if (options.levers)
        put_format("#:levers %lld %s\n", options.seed, options_lever_names());
    if (options.defer_lines)
        put_text("#:lines deferred\n");
    if (extra_events.count)
        put_text("#:all-events\n");
    if (options.steady)
        put_text("#:event " EVENT_STEADY " Ir\n");
    if (options.allocations)
        put_text("#:event " EVENT_ALLOCATIONS "\n#:event " EVENT_ALLOCATED_BYTES
                 "\n#:event " EVENT_PEAK_BYTES "\n");
    if (options.syscalls)
        put_text("#:event " EVENT_SYSCALLS "\n");
    const ULong beside = threads_take_work_beside();
    if (beside > 0)
        put_format("#:beside %llu %d.%u\n", beside, VG_(getpid)(), ++parts_with_beside);
    for (const Note *note = notes_first(); note; note = note->next) {
        put_format("#:%s %s\n", note->keyword, note->text->text);
        if (note->is_inside)
            put_format("#:inside %s\n", note->text->text);
    }
    for (const Pattern *pattern = patterns_first(); pattern; pattern = pattern->next) {
        if (pattern->matched || is_last_part) {
            put_text(pattern->matched ? "#:matched " : "#:unmatched ");
            put_printable(pattern->glob);
            put_char('\n');
        }
    }
    for (Object *object = objects_first(); object; object = object->next)
        object_id(object);
}

static void put_block(Function *function, const Instruction *first, SizeT count)
{
    const UInt id = function_id(function);
    const UInt file = file_id(first->source.file);
    put_text("#:block");
    put_field(id);
    put_char(' ');
    put_hex(first->offset);
    put_field(first[count - 1].offset + first[count - 1].length - first->offset);
    put_field(first->executions);
    put_field(first->executions * count);
    put_field(file);
    put_field(first->source.line);
    put_char(' ');
    for (SizeT i = 0; i < count; i++)
        put_char("0123456789abcdefghijklmnopqrstuvwxyz"[first[i].length]);
    put_char('\n');
}

static void put_blocks(const Snapshot *snapshot)
{
    static Instructions instructions;
    const Cost *const costs = snapshot->costs.items;
    for (SizeT i = 0; i < snapshot->costs.count;) {
        Function *const function = costs[i].run->function;
        instructions.count = 0;
        for (; i < snapshot->costs.count && costs[i].run->function == function; i++)
            if (costs[i].run->count > 0)
                instructions_add(&instructions, &costs[i]);

        for (SizeT first = 0; first < instructions.count;) {
            const SizeT count = instructions_in_block(&instructions, first);
            put_block(function, &instructions.items[first], count);
            first += count;
        }
    }
}

static void put_site(const Edge *edge)
{
    const UInt caller = function_id(edge->site->caller->function);
    const UInt callee = function_id(edge->callee->function);
    put_text("#:site");
    put_field(caller);
    put_char(' ');
    put_hex(edge->site->run->offset);
    put_field(callee);
    put_field(edge->calls);
    put_costs(edge->inclusive, edge->events);
    put_char('\n');
}

static void put_root(const Edge *edge)
{
    const UInt function = function_id(edge->callee->function);
    put_format("#:root %u", function);
    put_costs(edge->inclusive, edge->events);
    put_char('\n');
}

static void put_node(const Node *node)
{
    const UInt function = function_id(node->function);
    put_text("#:node");
    put_field(node->parent->number);
    put_field(function);
    put_field(node->calls);
    put_costs(node->self, node_events(node));
    put_char('\n');
}

/* Allocations go to the allocator's caller, which is the one to blame. */
static void put_extras(const Node *node)
{
    const Long difference = options.steady ? (Long)(work_steady_cost(node) - node->self) : 0;
    if (difference != 0)
        put_format("#:extra %u %lld\n", node->number, difference);
    if (!options.allocations || !function_is_allocator(node->function))
        return;
    const Allocations *const allocations = node_allocations(node);
    if (allocations->count > 0)
        put_format("#:extra %u%s %llu %llu %llu\n",
                   node->parent->number ? node->parent->number : node->number,
                   options.steady ? " 0" : "", allocations->count, allocations->bytes,
                   allocations->peak);
}

static void put_syscalls(const Thread *thread)
{
    for (SizeT i = 0; i < thread->syscalls.count; i++) {
        const SyscallCount *const calls = thread->syscalls.items[i];
        if (calls->node->number)
            put_format("#:syscall %u %llu %s\n", calls->node->number, calls->count,
                       call_name(&(Syscall){.number = calls->number}));
    }
}

static void put_thread(Thread *thread)
{
    tree_prune(&thread->contexts);
    tree_prune(&thread->scopes);
    if (thread->contexts.dirty.count + thread->scopes.dirty.count == 0)
        return;
    put_format("#:thread %u ", thread->number);
    put_printable(thread->name[0] ? thread->name : "?");
    put_char('\n');
    for (SizeT i = 0; i < thread->contexts.dirty.count; i++) {
        put_node(thread->contexts.dirty.items[i]);
        put_extras(thread->contexts.dirty.items[i]);
    }
    put_syscalls(thread);
    for (SizeT i = 0; i < thread->scopes.dirty.count; i++) {
        const Node *const scope = thread->scopes.dirty.items[i];
        put_format("#:scope %u %llu %llu %s\n", scope->parent->number, scope->calls, scope->self,
                   scope->function->plain.name->text);
    }
}

void extension_write(const CounterSet *set, const Snapshot *snapshot, Bool is_last_part)
{
    put_facts(is_last_part);
    if (options.dump_blocks)
        put_blocks(snapshot);
    for (SizeT i = 0; options.record == RECORD_STACKS && i < snapshot->edges.count; i++)
        put_site(&snapshot->edges.items[i]);
    for (SizeT i = 0; i < snapshot->roots.count; i++)
        put_root(&snapshot->roots.items[i]);
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread->counter_set == set)
            put_thread(thread);
    put_char('\n');
}
