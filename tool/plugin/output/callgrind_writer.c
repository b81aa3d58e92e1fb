/* A snapshot holds costs by run, and the format wants them by line or instruction. So each
 * function's costs, jumps and calls become items, which are sorted by position and merged. The
 * format is stateful: `reader` tracks a reader's state, so that only changes are written. */
#include "output/callgrind_writer.h"

#include "options/options.h"
#include "output/blocks.h"
#include "output/event_columns.h"
#include "output/out_file.h"

typedef enum { ITEM_SELF, ITEM_JUMP, ITEM_BRANCH, ITEM_CALL } ItemKind;

/* One record of a function. */
typedef struct {
    Addr offset;
    SourceLine source;
    ItemKind kind;
    UInt column; /* of a self cost: 0 for Ir, else 1 more than its event's */
    ULong count;
    union {
        const Cost *jump; /* for a branch, that of its RUN_TAKEN */
        const Edge *edge;
    };
} Item;

static struct {
    const Name *object;
    Name *function;
    UInt file;
    UInt function_file;
    Addr offset; /* the bases of relative positions; 0 for none */
    UInt line;
} reader;

static ARRAY(Item) items;

static void put_name(const HChar *key, Name *name, NameRole role)
{
    static PartId last[NAME_ROLES];
    put_text(key);
    if (options.compress_strings) {
        const Bool is_new = out_file_assign_id(&name->part_ids[role], &last[role]);
        put_char('(');
        put_decimal(name->part_ids[role].id);
        put_text(is_new ? ") " : ")\n");
        if (!is_new)
            return;
    }
    put_text(name->text);
    put_char('\n');
}

static void put_column(ULong value, ULong base, void (*put_absolute)(ULong))
{
    enum { MAX_RELATIVE = 99 }; /* as in callgrind */
    const ULong distance = value > base ? value - base : base - value;
    if (!options.compress_pos || base == 0 || distance > MAX_RELATIVE) {
        put_absolute(value);
    } else if (distance == 0) {
        put_char('*');
    } else {
        put_char(value > base ? '+' : '-');
        put_decimal(distance);
    }
}

static void put_position(Addr offset, UInt line)
{
    if (options.dump_instr)
        put_column(offset, reader.offset, put_hex);
    if (options.dump_instr && options.dump_line)
        put_char(' ');
    if (options.dump_line)
        put_column(line, reader.line, put_decimal);
}

static void put_jump(const Item *item)
{
    Run *const run = item->jump->run;
    const SourceLine target = run_lines(run)[1];
    if (target.file != reader.file)
        put_name("jfi=", name_at(target.file), AS_FILE);
    put_text(item->kind == ITEM_JUMP ? "jump=" : "jcnd=");
    put_decimal(item->jump->count);
    if (item->kind == ITEM_BRANCH) {
        put_char('/');
        put_decimal(item->count);
    }
    put_char(' ');
    put_position(run->target, target.line);
    put_char('\n');
}

static void put_call(const Edge *edge)
{
    Function *const callee = edge->callee->function;
    const SourceLine entry = function_source(callee);
    if (callee->object->path != reader.object)
        put_name("cob=", callee->object->path, AS_OBJECT);
    if (entry.file != reader.file)
        put_name("cfi=", name_at(entry.file), AS_FILE);
    put_name("cfn=", edge->callee->name, AS_FUNCTION);
    put_text("calls=");
    put_decimal(edge->calls);
    put_char(' ');
    put_position(callee->span.start, entry.line);
    put_char('\n');
}

/* Cachegrind starts a new record for each file, and has no name for code without a symbol. */
static void put_cachegrind_record(UInt file)
{
    put_name("fl=", name_at(file), AS_FILE);
    put_name("fn=", starts_with(reader.function->text, "0x") ? name_unknown() : reader.function,
             AS_FUNCTION);
}

static void switch_file(UInt file)
{
    if (file != reader.file && options.as_cachegrind)
        put_cachegrind_record(file);
    else if (file != reader.file)
        put_name(file == reader.function_file ? "fe=" : "fi=", name_at(file), AS_FILE);
    reader.file = file;
}

/* `costs` are Ir and then a vector. */
static void put_item(const Item *item, const ULong *costs)
{
    switch_file(item->source.file);
    if (item->kind == ITEM_CALL)
        put_call(item->edge);
    else if (item->kind != ITEM_SELF)
        put_jump(item);

    put_position(item->offset, item->source.line);
    if (item->kind == ITEM_SELF)
        put_costs(costs[0], costs + 1);
    else if (item->kind == ITEM_CALL)
        put_costs(item->count, item->edge->events);
    put_char('\n');

    /* Readers disagree on whether a call or a jump moves the base. Where it would, use none. */
    const Bool is_self = item->kind == ITEM_SELF;
    reader.offset = is_self || item->offset == reader.offset ? item->offset : 0;
    reader.line = is_self || item->source.line == reader.line ? item->source.line : 0;
}

/* Orders by position as the file will show it, with the function's own file first. */
static Int compare_positions(const Item *a, const Item *b)
{
    if (options.dump_instr)
        return COMPARE(a->offset, b->offset);
    if (a->source.file == b->source.file)
        return COMPARE(a->source.line, b->source.line);
    if (a->source.file == reader.function_file || b->source.file == reader.function_file)
        return a->source.file == reader.function_file ? -1 : 1;
    return COMPARE(a->source.file, b->source.file);
}

static Int compare_items(const void *left, const void *right)
{
    const Item *const a = left;
    const Item *const b = right;
    const Int order = compare_positions(a, b);
    if (order || a->kind != b->kind)
        return order ? order : COMPARE(a->kind, b->kind);
    return COMPARE((Addr)a->edge, (Addr)b->edge); /* the snapshot's order */
}

static Bool share_line(const Item *a, const Item *b)
{
    return a->kind == ITEM_SELF && b->kind == ITEM_SELF && compare_positions(a, b) == 0;
}

static void add_item(Item item)
{
    Item *const last = items.count > 0 ? &items.items[items.count - 1] : NULL;
    if (last && last->column == item.column && share_line(last, &item))
        last->count += item.count;
    else
        ARRAY_PUSH(&items, item);
}

static Item item_at(Run *position, ItemKind kind, ULong count)
{
    return (Item){
        .offset = position->offset, .source = *run_lines(position), .kind = kind, .count = count};
}

/* Takes the costs of `context` off the front of the range. Returns where the rest begins. */
static const Cost *gather_costs(const Context *context, const Cost *cost, const Cost *end)
{
    static Instructions instructions;
    instructions.count = 0;
    for (; cost < end && cost->context == context; cost++) {
        const RunKind kind = cost->run->kind;
        if (kind == RUN_CODE) {
            instructions_add(&instructions, cost);
        } else if (kind == RUN_CALL_SITE) {
            add_item(item_at(cost->run, ITEM_SELF, cost->count));
        } else if (kind == RUN_EVENT) {
            Item item = item_at(cost->run, ITEM_SELF, cost->count);
            item.column = 1 + extra_events.column[cost->run->target];
            add_item(item);
        } else if (kind == RUN_JUMP || kind == RUN_TAKEN) {
            /* A branch's executions sort just before its jumps. */
            Item item = kind == RUN_JUMP ? item_at(cost->run, ITEM_JUMP, cost->count)
                                         : item_at(cost->run, ITEM_BRANCH, cost[-1].count);
            item.jump = cost;
            add_item(item);
        }
    }
    for (SizeT i = 0; i < instructions.count; i++) {
        const Instruction *const instruction = &instructions.items[i];
        add_item((Item){
            instruction->offset, instruction->source, ITEM_SELF, 0, instruction->executions, {0}});
    }
    return cost;
}

static const Edge *gather_edges(const Context *context, const Edge *edge, const Edge *end)
{
    for (; edge < end && edge->site->caller == context; edge++) {
        Item item = item_at(edge->site->run, ITEM_CALL, edge->inclusive);
        item.edge = edge;
        add_item(item);
    }
    return edge;
}

static void put_items(void)
{
    ARRAY_SORT(&items, compare_items);
    for (const Item *item = items.items; item < items.items + items.count;) {
        const Item *const first = item;
        ULong costs[1 + EVENT_KINDS];
        for (UInt column = 0; column <= extra_events.count; column++)
            costs[column] = 0;
        do
            costs[item->column] += item->count;
        while (++item < items.items + items.count && share_line(first, item));
        put_item(first, costs);
    }
}

static void put_function(const Context *context)
{
    reader.function = context->name;
    reader.offset = reader.line = 0;
    if (options.as_cachegrind) {
        reader.file = ~0U;
        put_items();
        return;
    }
    Name *const object = context->function->object->path;
    if (object != reader.object)
        put_name("ob=", object, AS_OBJECT);
    if (reader.function_file != reader.file)
        put_name("fl=", name_at(reader.function_file), AS_FILE);
    put_name("fn=", context->name, AS_FUNCTION);
    reader.object = object;
    reader.file = reader.function_file;
    put_items();
    switch_file(reader.function_file);
    put_char('\n');
}

void callgrind_write_functions(const Snapshot *snapshot)
{
    const Cost *cost = snapshot->costs.items;
    const Edge *edge = snapshot->edges.items;
    const Cost *const costs_end = cost + snapshot->costs.count;
    const Edge *const edges_end = edge + snapshot->edges.count;

    reader.object = NULL;
    reader.file = ~0U;
    while (cost < costs_end || edge < edges_end) {
        const Bool edge_first =
            cost == costs_end ||
            (edge < edges_end && context_compare(edge->site->caller, cost->context) < 0);
        const Context *const context = edge_first ? edge->site->caller : cost->context;
        reader.function_file = function_source(context->function).file;
        items.count = 0;
        cost = gather_costs(context, cost, costs_end);
        edge = gather_edges(context, edge, edges_end);
        if (items.count > 0)
            put_function(context);
    }
}
