#include "profile/callgrind/parser.h"
#include "profile/callgrind/scan.h"

#include <inttypes.h>
#include <stdlib.h>

/* A later part of a file goes on from the one before, for all that it does not say again. */
void part_open(Parser *parser)
{
    Profile *const profile = parser->profile;
    const bool is_first = !parser->part;
    Part *const part = parser->part = profile_add_part(profile);
    part->path = profile_string(profile, parser->path);
    if (is_first) {
        parser->body.object = parser->body.file = profile_string(profile, "");
    } else {
        part->creator = part[-1].creator;
        part->command = part[-1].command;
        part->pid = part[-1].pid;
    }
    free(parser->header.labels.items);
    parser->header = (Header){.by_callgrind = starts_with(part->creator, "callgrind")};
    parser->body = (Body){.object = parser->body.object,
                          .file = parser->body.file,
                          .function = NO_ID,
                          .call.callee = NO_ID};
    extension_free(&parser->extension);
    parser->extension = (Extension){.thread = NO_ID};
}

static bool is_cachegrind(const Parser *parser)
{
    const Part *const part = parser->part;
    if (*part->creator || !*part->command || parser->profile->edges.count > 0)
        return false;
    if (part->descriptions.count > 0)
        return starts_with(part->descriptions.items[0], "I1 cache:");
    /* Without its descriptions, only a broken last line sets it apart from a file made by hand. */
    return parser->lines.unterminated &&
           parser->layout.events[0] == profile_find_event(parser->profile, "Ir");
}

/* Each of these producers always writes a certain line at the end. */
static bool check_whole(const Parser *parser, const Cost *sums)
{
    const Header *const header = &parser->header;
    const char *const creator = parser->part->creator;
    const bool by_irgrind = starts_with(creator, "irgrind");
    const char *missing = NULL;
    if (by_irgrind || (header->by_callgrind && (header->summary.seen || !header->has_body)))
        missing = header->totals.seen ? NULL : "totals";
    else if (starts_with(creator, "xdebug") || is_cachegrind(parser))
        missing = header->summary.seen || header->totals.seen ? NULL : "summary";
    if (missing)
        return error_set(parser->error, "the profile is cut off: its `%s:` line is missing",
                         missing);

    if (!header->totals.seen || !(by_irgrind || header->by_callgrind))
        return true;
    for (uint32_t column = 0; column < parser->layout.event_count; column++) {
        const uint32_t event = parser->layout.events[column];
        if (header->totals.wrapped[column] || header->totals.values[column] != sums[event])
            return error_set(parser->error,
                             "the profile is cut off or damaged: its costs of %s add up to %" PRId64
                             ", but its `totals:` line says %" PRId64,
                             parser->profile->events.items[event].name, sums[event],
                             header->totals.values[column]);
    }
    return true;
}

static void choose_summary(const Parser *parser, const Cost *sums, Cost *summary)
{
    memcpy(summary, sums, parser->profile->events.count * sizeof *sums);
    const Header *const header = &parser->header;
    const Sums *const stated = costs_are_zero(header->summary.values, header->summary.count)
                                   ? &header->totals
                                   : &header->summary;
    if (costs_are_zero(stated->values, stated->count))
        return;
    for (uint32_t column = 0; column < stated->count; column++) {
        if (column == parser->layout.event_count)
            break;
        const uint32_t event = parser->layout.events[column];
        if (stated == &header->summary && !stated->wrapped[column] &&
            stated->values[column] > sums[event])
            summary[event] = stated->values[column];
        if (parser->part->stated <= event)
            parser->part->stated = event + 1;
    }
}

bool part_close(Parser *parser)
{
    Profile *const profile = parser->profile;
    if (parser->layout.event_count == 0)
        return error_set(parser->error, "there is no `events:` line, so this is not a callgrind or "
                                        "cachegrind profile, or it is cut off");
    if (parser->body.next == NEXT_IS_CALL_SITE)
        return error_set(parser->error, "the profile is cut off: a `calls=` line has no costs");
    if (!stack_events_end_thread(parser))
        return false;
    const Cost *const sums = cost_row(&profile->part_costs, profile->parts.count - 1);
    if (!check_whole(parser, sums))
        return false;
    choose_summary(parser, sums, cost_row(&profile->part_summaries, profile->parts.count - 1));
    VEC_EACH (label, &parser->header.labels) {
        const uint32_t event = profile_find_event(profile, label->name);
        if (event != NO_ID)
            profile->events.items[event].label = label->label;
    }
    return true;
}

static bool parse_sums(const Parser *parser, const char *value, Sums *sums)
{
    *sums = (Sums){.seen = true};
    for (; *value; sums->count++) {
        uint64_t wrapped;
        if (sums->count == MAX_EVENTS)
            return error_set(parser->error, "more sums than events");
        if (scan_cost(&value, &sums->values[sums->count]))
            continue;
        if (!scan_field(&value, UINT64_MAX, &wrapped))
            return error_set(parser->error, "'%.40s' is not a whole number of 64 bits", value);
        sums->values[sums->count] = (Cost)wrapped;
        sums->wrapped[sums->count] = true;
    }
    return true;
}

static bool parse_version(Parser *parser, const char *value)
{
    const char *at = value;
    uint64_t major;
    if (!scan_number(&at, &major))
        return error_set(parser->error, "'%.40s' is not a version of the callgrind format", value);
    return major <= 1 ||
           error_set(parser->error,
                     "the profile has format version %.40s, and this irgrind reads up to 1", value);
}

static bool parse_creator(Parser *parser, const char *value)
{
    parser->part->creator = profile_string(parser->profile, value);
    parser->header.by_callgrind = starts_with(value, "callgrind");
    return true;
}

static bool parse_command(Parser *parser, const char *value)
{
    parser->part->command = profile_string(parser->profile, value);
    return true;
}

static bool parse_pid(Parser *parser, const char *value)
{
    parser->part->pid = intern(&parser->profile->strings, value, word_length(value));
    return true;
}

static bool parse_part(Parser *parser, const char *value)
{
    parser->part->number = intern(&parser->profile->strings, value, word_length(value));
    return true;
}

static bool parse_thread(Parser *parser, const char *value)
{
    parser->part->thread = intern(&parser->profile->strings, value, word_length(value));
    return true;
}

static bool parse_description(Parser *parser, const char *value)
{
    VEC_PUSH(&parser->part->descriptions, profile_string(parser->profile, value));
    if (scan_prefix(&value, "Trigger: "))
        parser->part->trigger = profile_string(parser->profile, value);
    return true;
}

static bool parse_positions(Parser *parser, const char *value)
{
    static const char *const names[] = {"instr", "bb", "line"};
    Layout *const layout = &parser->layout;
    layout->position_count = 0;
    for (Column column = 0; column < COLUMN_KINDS; column++) {
        if (!is_word(value, word_length(value), names[column]))
            continue;
        layout->positions[layout->position_count++] = column;
        value = skip_blanks(value + word_length(value));
    }
    parser->header.has_positions = true;
    return (*value == '\0' && layout->position_count > 0) ||
           error_set(parser->error, "`positions:` takes some of instr, bb and line, in that order");
}

static bool parse_events(Parser *parser, const char *value)
{
    Profile *const profile = parser->profile;
    Layout *const layout = &parser->layout;
    if (!parser->header.has_positions)
        *layout = (Layout){.positions = {COLUMN_LINE}, .position_count = 1};
    layout->event_count = 0;
    layout->reordered = false;
    for (; *value; value = skip_blanks(value + word_length(value))) {
        const char *const name = intern(&profile->strings, value, word_length(value));
        if (profile->events.count >= MAX_EVENTS && profile_find_event(profile, name) == NO_ID)
            return error_set(parser->error, "more events than the limit of %d", MAX_EVENTS);
        const uint32_t event = profile_add_event(profile, name);
        for (uint32_t column = 0; column < layout->event_count; column++)
            if (layout->events[column] == event)
                return error_set(parser->error, "the event %.40s is listed twice", name);
        if (!event_is_column(&profile->events.items[event]))
            return error_set(parser->error, "an earlier part has another kind of %.40s", name);
        layout->reordered |= event != layout->event_count;
        layout->events[layout->event_count++] = event;
    }
    if (profile->keep & KEEP_METRICS)
        layout->formulas = derived_events_add(profile, layout->events, layout->event_count);
    parser->header.has_events = true;
    return layout->event_count > 0 || error_set(parser->error, "`events:` names no event");
}

/* `NAME : label` or `NAME = formula : label`. A derived event has no column, so it is passed over.
 */
static bool parse_event(Parser *parser, const char *value)
{
    const size_t length = strcspn(value, " \t\r:=");
    const char *const colon = skip_blanks(value + length);
    if (*colon == ':') {
        const Event label = {.name = intern(&parser->profile->strings, value, length),
                             .label = profile_string(parser->profile, skip_blanks(colon + 1))};
        VEC_PUSH(&parser->header.labels, label);
    }
    return true;
}

bool header_parse(Parser *parser, const char *key, size_t key_length, const char *value)
{
    static const struct {
        const char *key;
        bool (*parse)(Parser *parser, const char *value);
    } keys[] = {
        {"version", parse_version}, {"creator", parse_creator},  {"cmd", parse_command},
        {"pid", parse_pid},         {"part", parse_part},        {"thread", parse_thread},
        {"event", parse_event},     {"desc", parse_description}, {"positions", parse_positions},
        {"events", parse_events},
    };
    Header *const header = &parser->header;
    value = skip_blanks(value);
    if (is_word(key, key_length, "summary"))
        return parse_sums(parser, value, &header->summary);
    if (is_word(key, key_length, "totals")) {
        header->has_body |= header->has_events;
        return parse_sums(parser, value, &header->totals);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!is_word(key, key_length, keys[i].key))
            continue;
        if (header->has_body || parser->extension.stack_events.count > 0 ||
            (header->has_events && keys[i].parse == parse_events)) {
            if (!part_close(parser))
                return false;
            part_open(parser);
        }
        return keys[i].parse(parser, value);
    }
    return true; /* the format lets producers add keys */
}
