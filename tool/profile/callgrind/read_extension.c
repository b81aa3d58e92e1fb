/* irgrind's `#:` lines: see docs/profile-format.md. */
#include "profile/callgrind/parser.h"
#include "profile/callgrind/scan.h"
#include "profile/code.h"

#include <stdlib.h>

/* The fields of a line. One that is missing or malformed reads as zero and clears `good`. */
typedef struct {
    Parser *parser;
    const char *rest;
    bool good;
} Fields;

static uint64_t take_number(Fields *fields, uint64_t limit)
{
    uint64_t number = 0;
    fields->good = fields->good && scan_field(&fields->rest, limit, &number);
    return fields->good ? number : 0;
}

static int64_t take_count(Fields *fields)
{
    return (int64_t)take_number(fields, INT64_MAX);
}

static uint32_t take_small(Fields *fields)
{
    return (uint32_t)take_number(fields, UINT32_MAX);
}

static void take_cost(Fields *fields)
{
    Extension *const extension = &fields->parser->extension;
    const Cost cost = take_count(fields);
    if (extension->given)
        extension->costs[extension->given - 1] = cost;
}

/* The costs that end a line: of Ir, or after `#:all-events`, of each column. Returns how many
 * events they give. */
static uint32_t take_costs(Fields *fields, Cost costs[MAX_EVENTS])
{
    const Extension *const extension = &fields->parser->extension;
    uint32_t given = extension->given;
    if (extension->has_all_events) {
        given = 0;
        fields->good =
            fields->good && body_parse_columns(fields->parser, fields->rest, costs, &given);
    } else {
        take_cost(fields);
        memcpy(costs, extension->costs, given * sizeof *costs);
    }
    return given;
}

/* A word, where `-` stands for none. */
static const char *take_word(Fields *fields)
{
    const char *const word = fields->rest;
    const size_t length = word_length(word);
    fields->good &= length > 0;
    fields->rest = skip_blanks(word + length);
    return intern(&fields->parser->profile->strings, word, is_word(word, length, "-") ? 0 : length);
}

static const char *take_rest(const Fields *fields)
{
    return profile_string(fields->parser->profile, fields->rest);
}

static const char *take_name(Fields *fields, NameKind kind)
{
    const char *const name = names_find(&fields->parser->extension.names, kind, take_small(fields));
    fields->good &= name != NULL;
    return name;
}

/* An id that counts from 1 among `ids`, or 0 for none. */
static uint32_t take_parent(Fields *fields, const NodeIds *ids)
{
    const uint64_t number = take_number(fields, ids->count);
    return number > 0 ? ids->items[number - 1] : NO_ID;
}

/* The number of one of the thread's `#:node` lines. */
static uint32_t take_node(Fields *fields)
{
    const uint64_t number = take_number(fields, fields->parser->extension.contexts.count);
    fields->good &= number > 0;
    return (uint32_t)number;
}

/* One to one, so that equal hashes are equal ids. */
static uint32_t hash_id(uint32_t id)
{
    id *= 0x9e3779b1U;
    return id ^ id >> 16;
}

static FunctionId find_function(const Extension *extension, uint32_t id)
{
    FunctionId function;
    IndexProbe probe = index_probe(&extension->functions, hash_id(id));
    return index_next(&probe, &function) ? function : NO_ID;
}

static FunctionId take_function(Fields *fields)
{
    const FunctionId function = find_function(&fields->parser->extension, take_small(fields));
    fields->good &= function != NO_ID;
    return function;
}

/* Checks the fields taken so far. */
static bool well_formed(const Fields *fields)
{
    return fields->good ||
           error_set(fields->parser->error, "an extension line lacks a field, has a malformed one, "
                                            "or uses an id that no earlier line declares");
}

static bool parse_version(Fields *fields)
{
    const uint64_t version = take_number(fields, UINT64_MAX);
    if (version > EXTENSION_VERSION)
        return error_set(fields->parser->error,
                         "a newer irgrind wrote this profile (extension version %ju; this one "
                         "reads up to %d): upgrade irgrind",
                         (uintmax_t)version, EXTENSION_VERSION);
    Part *const part = fields->parser->part;
    part->extension = version > 0 ? (uint32_t)version : 1;
    const uint32_t ir = profile_find_event(fields->parser->profile, "Ir");
    if (ir != NO_ID) {
        fields->parser->profile->events.items[ir].in_extension = true;
        fields->parser->extension.given = ir + 1;
    }
    fields->parser->extension.process = (Thread){.command = part->command, .pid = part->pid};
    return well_formed(fields);
}

static bool parse_record(Fields *fields)
{
    Part *const part = fields->parser->part;
    const char *const mode = take_word(fields);
    for (CallDetail detail = part->detail; detail <= CALLS_STACKS; detail++)
        if (strcmp(mode, call_detail_keyword(detail)) == 0)
            part->detail = detail;
    return well_formed(fields);
}

static bool parse_all_events(Fields *fields)
{
    const Layout *const layout = &fields->parser->layout;
    Event *const events = fields->parser->profile->events.items;
    fields->parser->extension.has_all_events = true;
    for (uint32_t column = 0; column < layout->event_count; column++)
        events[layout->events[column]].in_extension = true;
    for (uint32_t i = 0; i < layout->formulas.count; i++)
        events[layout->formulas.items[i].event].in_extension = true;
    return true;
}

static bool parse_object(Fields *fields)
{
    const uint32_t id = take_small(fields);
    Object object;
    object.build_id = take_word(fields);
    object.path = take_rest(fields);
    names_define(&fields->parser->extension.names, NAME_OBJECT, id, object.path);
    profile_add_object(fields->parser->profile, object);
    return well_formed(fields);
}

static bool parse_declaration(Fields *fields, NameKind kind)
{
    const uint32_t id = take_small(fields);
    names_define(&fields->parser->extension.names, kind, id, take_rest(fields));
    return well_formed(fields);
}

static bool parse_file(Fields *fields)
{
    return parse_declaration(fields, NAME_FILE);
}

static bool parse_name(Fields *fields)
{
    return parse_declaration(fields, NAME_FUNCTION);
}

static bool parse_function(Fields *fields)
{
    Parser *const parser = fields->parser;
    const uint32_t id = take_small(fields);
    Function function = {.inlined = body_take_inlined(&parser->body)};
    function.object = take_name(fields, NAME_OBJECT);
    function.file = take_name(fields, NAME_FILE);
    if (!well_formed(fields))
        return false;
    if (find_function(&parser->extension, id) != NO_ID)
        return error_set(parser->error, "`#:function %u` is declared twice", id);
    function.name = names_function(&parser->names, fields->rest, parser->error);
    if (!function.name)
        return false;
    index_add(&parser->extension.functions, hash_id(id),
              profile_add_function(parser->profile, function));
    return true;
}

static bool parse_defined(Fields *fields)
{
    const FunctionId id = take_function(fields);
    const uint32_t line = take_small(fields);
    if (!well_formed(fields))
        return false;
    Function *const function = &fields->parser->profile->functions.items[id];
    function->line = line_merge(function->line, line);
    return true;
}

static bool parse_block(Fields *fields)
{
    Parser *const parser = fields->parser;
    Block block;
    block.function = take_function(fields);
    block.place.address = take_number(fields, UINT64_MAX);
    block.size = take_small(fields);
    block.executions = take_count(fields);
    take_cost(fields);
    block.place.file = take_name(fields, NAME_FILE);
    block.place.line = take_small(fields);
    block.lengths = take_word(fields);
    return well_formed(fields) && profile_add_block(parser->profile, block, parser->extension.costs,
                                                    parser->extension.given, parser->error);
}

static bool parse_site(Fields *fields)
{
    Parser *const parser = fields->parser;
    CallInstruction call;
    call.caller = take_function(fields);
    call.address = take_number(fields, UINT64_MAX);
    call.callee = take_function(fields);
    call.calls = take_count(fields);
    Cost costs[MAX_EVENTS];
    const uint32_t given = take_costs(fields, costs);
    return well_formed(fields) &&
           profile_add_call_instruction(parser->profile, call, costs, given, parser->error);
}

static bool parse_inline(Fields *fields)
{
    Profile *const profile = fields->parser->profile;
    NodeIds *const ids = &fields->parser->extension.inlined_calls;
    if (!(profile->keep & KEEP_CODE))
        return true;
    InlinedCall call = {.outer = take_parent(fields, ids)};
    call.name = take_name(fields, NAME_FUNCTION);
    call.place.file = take_name(fields, NAME_FILE);
    call.place.line = take_small(fields);
    if (fields->good)
        VEC_PUSH(ids, profile_add_inlined_call(profile, call));
    return well_formed(fields);
}

static bool parse_code(Fields *fields)
{
    Profile *const profile = fields->parser->profile;
    if (!(profile->keep & KEEP_CODE))
        return true;
    Instruction instruction = {.object = take_name(fields, NAME_OBJECT)};
    instruction.place.address = take_number(fields, UINT64_MAX);
    instruction.place.file = take_name(fields, NAME_FILE);
    instruction.place.line = take_small(fields);
    instruction.inlined = take_parent(fields, &fields->parser->extension.inlined_calls);
    while (fields->good && *fields->rest) {
        instruction.bytes = take_word(fields);
        const size_t digits = strspn(instruction.bytes, "0123456789abcdef");
        fields->good &= digits > 0 && digits % 2 == 0 && digits / 2 <= LONGEST_INSTRUCTION &&
                        !instruction.bytes[digits];
        profile_add_instruction(profile, instruction);
        instruction.place.address += digits / 2;
    }
    return well_formed(fields);
}

static bool parse_source(Fields *fields)
{
    SourceFile source = {.path = take_name(fields, NAME_FILE)};
    source.copy = take_word(fields);
    source.name = take_rest(fields);
    if (fields->good)
        profile_add_source(fields->parser->profile, source);
    return well_formed(fields);
}

static bool parse_root(Fields *fields)
{
    Parser *const parser = fields->parser;
    const FunctionId function = take_function(fields);
    Cost costs[MAX_EVENTS];
    const uint32_t given = take_costs(fields, costs);
    return well_formed(fields) &&
           profile_add_root(parser->profile, function, costs, given, parser->error);
}

static bool parse_process(Fields *fields)
{
    Thread *const process = &fields->parser->extension.process;
    process->pid = take_word(fields);
    process->command = take_rest(fields);
    return well_formed(fields);
}

static bool parse_thread(Fields *fields)
{
    Extension *const extension = &fields->parser->extension;
    Thread thread = extension->process;
    thread.number = take_small(fields);
    thread.name = take_rest(fields);
    extension->thread = profile_add_thread(fields->parser->profile, thread);
    extension->contexts.count = extension->scopes.count = 0;
    return well_formed(fields) && stack_events_end_thread(fields->parser);
}

/* Starts a context of the current thread. Returns the number of its parent's line, or 0. */
static uint32_t take_context(Fields *fields, const NodeIds *ids, Context *context)
{
    context->thread = fields->parser->extension.thread;
    fields->good = context->thread != NO_ID;
    const uint32_t number = (uint32_t)take_number(fields, ids->count);
    context->parent = number > 0 ? ids->items[number - 1] : NO_ID;
    return number;
}

static bool parse_node(Fields *fields)
{
    Parser *const parser = fields->parser;
    Extension *const extension = &parser->extension;
    Context context;
    const uint32_t parent = take_context(fields, &extension->contexts, &context);
    context.frame = take_function(fields);
    context.calls = take_count(fields);
    Cost costs[MAX_EVENTS];
    const uint32_t given = take_costs(fields, costs);
    uint32_t id;
    if (!well_formed(fields) || !profile_add_context(parser->profile, &parser->profile->contexts,
                                                     context, costs, given, &id, parser->error))
        return false;
    VEC_PUSH(&extension->contexts, id);
    const Cost ir = extension->given && extension->given <= given ? costs[extension->given - 1] : 0;
    return stack_events_add_node(parser, parent, context.frame, id, ir);
}

static bool parse_scope(Fields *fields)
{
    Parser *const parser = fields->parser;
    Extension *const extension = &parser->extension;
    Context context;
    take_context(fields, &extension->scopes, &context);
    context.calls = take_count(fields);
    take_cost(fields);
    context.frame = interned_number(take_rest(fields));
    uint32_t id;
    if (!well_formed(fields) ||
        !profile_add_context(parser->profile, &parser->profile->scopes, context, extension->costs,
                             extension->given, &id, parser->error))
        return false;
    VEC_PUSH(&extension->scopes, id);
    return true;
}

static bool parse_event(Fields *fields)
{
    if (!(fields->parser->profile->keep & KEEP_METRICS))
        return true;
    const char *const name = take_word(fields);
    fields->good &= *name != '\0';
    return well_formed(fields) &&
           stack_events_declare(fields->parser, name, strcmp(fields->rest, "Ir") == 0);
}

static bool parse_extra(Fields *fields)
{
    const uint32_t columns = fields->parser->extension.stack_events.count;
    if (columns == 0)
        return true;
    const uint32_t node = take_node(fields);
    Cost costs[MAX_EVENTS] = {0};
    for (uint32_t column = 0; fields->good && *fields->rest; column++)
        fields->good = column < columns && scan_cost(&fields->rest, &costs[column]);
    return well_formed(fields) && stack_events_add_extra(fields->parser, node, costs);
}

static bool parse_syscall(Fields *fields)
{
    if (fields->parser->extension.stack_events.count == 0)
        return true;
    const uint32_t node = take_node(fields);
    const Cost count = take_count(fields);
    const char *const name = take_word(fields);
    return well_formed(fields) && stack_events_add_syscalls(fields->parser, node, name, count);
}

bool extension_parse(Parser *parser, const char *text)
{
    static const struct {
        const char *keyword;
        bool (*parse)(Fields *fields);
    } keywords[] = {
        {"node", parse_node},         {"block", parse_block},
        {"site", parse_site},         {"file", parse_file},
        {"function", parse_function}, {"scope", parse_scope},
        {"object", parse_object},     {"thread", parse_thread},
        {"process", parse_process},   {"record", parse_record},
        {"root", parse_root},         {"defined", parse_defined},
        {"code", parse_code},         {"inline", parse_inline},
        {"name", parse_name},         {"source", parse_source},
        {"extra", parse_extra},       {"syscall", parse_syscall},
        {"event", parse_event},       {"all-events", parse_all_events},
    };
    const size_t length = word_length(text);
    Fields fields = {parser, skip_blanks(text + length), true};
    if (is_word(text, length, "irgrind"))
        return parse_version(&fields);
    if (is_word(text, length, "inlined"))
        parser->body.next_inlined = true;
    if (!parser->part->extension)
        return true; /* someone else's comment */

    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (is_word(text, length, keywords[i].keyword))
            return keywords[i].parse(&fields);
    for (NoteKind kind = 0; kind < NOTE_KINDS; kind++)
        if (is_word(text, length, note_keyword(kind)))
            profile_add_note(parser->profile, (Note){kind, take_rest(&fields)});
    return true;
}

void extension_free(Extension *extension)
{
    names_free(&extension->names);
    index_free(&extension->functions);
    free(extension->contexts.items);
    free(extension->scopes.items);
    free(extension->inlined_calls.items);
    stack_events_free(&extension->stack_events);
}
