#include "profile/callgrind/writer.h"

#include "profile/callgrind/printer.h"

#include <inttypes.h>
#include <stdlib.h>

/* Whether a position or a site is there only for the events of stacks. */
static bool is_of_stacks(const Writer *writer, const Cost *costs, size_t given)
{
    const Event *const events = writer->profile->events.items;
    for (size_t event = 0; event < given; event++)
        if (!events[event].of_stacks && costs[event] != 0)
            return false;
    return given > 0 && events[given - 1].of_stacks;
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
