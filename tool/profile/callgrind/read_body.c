#include "profile/callgrind/parser.h"
#include "profile/callgrind/scan.h"

/* Takes one column, which is absolute or relative to `*position`. */
static inline bool scan_position(const char **cursor, uint64_t *position)
{
    const char sign = **cursor;
    if (sign == '*')
        return scan_field_end(cursor, *cursor + 1);
    const char *at = *cursor + (sign == '+' || sign == '-');
    uint64_t number;
    if (!scan_field(&at, UINT64_MAX, &number))
        return false;
    if (sign == '+')
        *position += number;
    else if (sign == '-')
        *position -= number;
    else
        *position = number;
    *cursor = at;
    return true;
}

static __attribute__((cold)) bool refuse_field(const Parser *parser, const char *field,
                                               const char *expected)
{
    if (*field == '\0')
        return error_set(parser->error, "the line ends where %s should be", expected);
    const size_t length = word_length(field);
    return error_set(parser->error, "'%.*s' is not %s", length < 40 ? (int)length : 40, field,
                     expected);
}

/* Moves costs from the order of the columns to that of the profile's events. */
static uint32_t reorder(const Layout *layout, Cost *costs, uint32_t count)
{
    Cost by_event[MAX_EVENTS] = {0};
    uint32_t given = 0;
    for (uint32_t column = 0; column < count; column++) {
        const uint32_t event = layout->events[column];
        by_event[event] = costs[column];
        given = event < given ? given : event + 1;
    }
    memcpy(costs, by_event, given * sizeof *costs);
    return given;
}

bool body_parse_columns(const Parser *parser, const char *text, Cost costs[MAX_EVENTS],
                        uint32_t *given)
{
    const Layout *const layout = &parser->layout;
    uint32_t count = 0;
    for (; *text; count++) {
        if (count == layout->event_count)
            return error_set(parser->error, "more costs than the %u that `events:` names", count);
        if (!scan_cost(&text, &costs[count]))
            return refuse_field(parser, text, "a cost (a whole number below 2^63)");
    }
    *given = layout->reordered ? reorder(layout, costs, count) : count;
    return !layout->formulas.count || derived_events_compute(&layout->formulas, costs, given) ||
           error_set(parser->error, "the costs add up to more than 63 bits hold");
}

static Place place_at(const Body *body, const uint64_t *position)
{
    /* Some producers give built-in functions a negative line. */
    const uint64_t line = position[COLUMN_LINE];
    return (Place){body->file, position[COLUMN_INSTR], line <= UINT32_MAX ? (uint32_t)line : 0};
}

bool body_parse_costs(Parser *parser, const char *line)
{
    Body *const body = &parser->body;
    const Layout *const layout = &parser->layout;
    if (body->function == NO_ID)
        return error_set(parser->error, "costs come before any `fn=` line");

    /* Callgrind moves the base on lines of self cost only; the format's manual, on every line. */
    uint64_t aside[COLUMN_KINDS];
    uint64_t *position = body->base;
    if (body->next != NEXT_IS_SELF && parser->header.by_callgrind)
        position = memcpy(aside, body->base, sizeof aside);
    for (uint32_t i = 0; i < layout->position_count; i++)
        if (!scan_position(&line, &position[layout->positions[i]]))
            return refuse_field(parser, line, "a position");

    Cost costs[MAX_EVENTS];
    uint32_t given = 0;
    if (!body_parse_columns(parser, line, costs, &given))
        return false;

    const bool is_call = body->next == NEXT_IS_CALL_SITE;
    body->next = NEXT_IS_SELF;
    if (is_call)
        return profile_add_call(parser->profile, body->call, place_at(body, position), costs, given,
                                parser->error);
    return profile_add_self(parser->profile, body->function, place_at(body, position), costs, given,
                            parser->error);
}

static bool resolve(Parser *parser, NameKind kind, const char *value, const char **name)
{
    *name = names_resolve(&parser->names, kind, value, parser->error);
    return *name != NULL;
}

bool body_take_inlined(Body *body)
{
    const bool inlined = body->next_inlined;
    body->next_inlined = false;
    return inlined;
}

static bool parse_function(Parser *parser, const char *value)
{
    Body *const body = &parser->body;
    Function function = {body->object, body->file, .inlined = body_take_inlined(body)};
    if (!resolve(parser, NAME_FUNCTION, value, &function.name))
        return false;
    body->function = profile_add_record(parser->profile, function);
    body->called = (Function){0};
    body->call.callee = NO_ID;
    return true;
}

static bool parse_calls(Parser *parser, const char *value)
{
    Body *const body = &parser->body;
    uint64_t calls;
    value = skip_blanks(value);
    if (!scan_field(&value, INT64_MAX, &calls))
        return refuse_field(parser, value, "a number of calls");

    /* With no `cfn=` of its own, a call goes where the one before it went. */
    Function callee = body->called;
    if (callee.name) {
        callee.object = callee.object ? callee.object : body->object;
        callee.file = callee.file ? callee.file : body->file;
        body->call.callee = profile_add_function(parser->profile, callee);
    }
    if (body->function == NO_ID || body->call.callee == NO_ID)
        return error_set(parser->error, "`calls=` needs an `fn=` and a `cfn=` line before it");
    body->called = (Function){0};
    body->call.caller = body->function;
    body->call.calls = (int64_t)calls;
    body->next = NEXT_IS_CALL_SITE;
    if (parser->part->detail == CALLS_NONE)
        parser->part->detail = CALLS_EDGES;
    return true;
}

bool body_parse_key(Parser *parser, const char *key, size_t key_length, const char *value)
{
    Body *const body = &parser->body;
    if (body->next == NEXT_IS_CALL_SITE)
        return error_set(parser->error, "the line after `calls=` must hold the call's costs");
    body->next = NEXT_IS_SELF;
    parser->header.has_body = true;

#define KEY_IS(word) is_word(key, key_length, word)
    if (KEY_IS("fi") || KEY_IS("fe") || KEY_IS("fl"))
        return resolve(parser, NAME_FILE, value, &body->file);
    if (KEY_IS("cfn")) {
        body->called.inlined = body_take_inlined(body);
        return resolve(parser, NAME_FUNCTION, value, &body->called.name);
    }
    if (KEY_IS("calls"))
        return parse_calls(parser, value);
    if (KEY_IS("cfi") || KEY_IS("cfl"))
        return resolve(parser, NAME_FILE, value, &body->called.file);
    if (KEY_IS("cob"))
        return resolve(parser, NAME_OBJECT, value, &body->called.object);
    if (KEY_IS("fn"))
        return parse_function(parser, value);
    if (KEY_IS("ob"))
        return resolve(parser, NAME_OBJECT, value, &body->object);
    if (KEY_IS("jump") || KEY_IS("jcnd")) {
        body->next = NEXT_IS_JUMP_SOURCE;
        return true;
    }

    /* The model has no use for these, but they may define ids. */
    const char *unused;
    if (KEY_IS("jfi"))
        return resolve(parser, NAME_FILE, value, &unused);
    /* CodSpeed's callgrind names the inlined function of the costs that follow with `cfni=`. */
    if (KEY_IS("jfn") || KEY_IS("frfn") || KEY_IS("cfni"))
        return resolve(parser, NAME_FUNCTION, value, &unused);
    if (KEY_IS("bb") || KEY_IS("rec") || KEY_IS("ln"))
        return true;
#undef KEY_IS
    return error_set(parser->error, "`%.40s` is not a line of the callgrind format", key);
}
