#include "report/source_excerpts.h"

#include "base/escape.h"
#include "profile/sources.h"
#include "report/source_search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* These bound the page's size, whatever the program's. */
enum { MOST_LINES = 100000, MOST_FUNCTIONS = 3000, MOST_BLOCKS = 20, LONGEST_LINE = 300 };
enum { CONTEXT_LINES = 3 };

/* A line's self cost, or its calls to one function. */
typedef struct {
    uint32_t file; /* a path number */
    uint32_t line;
    uint32_t callee; /* a frame, or NO_ID for self cost */
    int64_t calls;
    Cost cost;
} Entry;

typedef VEC(Entry) Entries;

typedef struct {
    const Report *report;
    const CallGraph *graph;
    FrameList *frames;
    Interner *paths;
    Groups positions, sites, blocks; /* by frame */
    Entries shown;
} Excerpter;

static uint32_t frame_of_position(const void *context, uint32_t id)
{
    const Report *const report = context;
    const Position *const position = &report->profile->positions.items[id];
    const Cost cost = cost_row(&report->profile->position_costs, id)[report->event];
    return position->place.line && cost ? report->tree.frame_of.items[position->function] : NO_ID;
}

static uint32_t frame_of_site(const void *context, uint32_t id)
{
    const Report *const report = context;
    const Site *const site = &report->profile->sites.items[id];
    const FunctionId caller = report->profile->edges.items[site->edge].caller;
    return site->place.line ? report->tree.frame_of.items[caller] : NO_ID;
}

static uint32_t frame_of_block(const void *context, uint32_t id)
{
    const Report *const report = context;
    return event_is_in_blocks(&report->profile->events.items[report->event])
               ? report->tree.frame_of.items[report->profile->blocks.items[id].function]
               : NO_ID;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *const a = left, *const b = right;
    if (a->file != b->file)
        return COMPARE(a->file, b->file);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->callee, b->callee);
}

static Entries entries_of(const Excerpter *excerpter, uint32_t frame)
{
    const Report *const report = excerpter->report;
    const Profile *const profile = report->profile;
    Entries entries = {0};
    GROUP_EACH (id, &excerpter->positions, frame) {
        const Place place = profile->positions.items[*id].place;
        VEC_PUSH(&entries, (Entry){intern_number(excerpter->paths, place.file), place.line, NO_ID,
                                   0, cost_row(&profile->position_costs, *id)[report->event]});
    }
    GROUP_EACH (id, &excerpter->sites, frame) {
        const Site *const site = &profile->sites.items[*id];
        const uint32_t callee =
            report->tree.frame_of.items[profile->edges.items[site->edge].callee];
        if (excerpter->graph->nodes[callee].present)
            VEC_PUSH(&entries, (Entry){intern_number(excerpter->paths, site->place.file),
                                       site->place.line, callee, site->calls,
                                       cost_row(&profile->site_costs, *id)[report->event]});
    }
    VEC_SORT_AND_SUM(&entries, compare_entries);
    return entries;
}

static json_int_t number_of(const Excerpter *excerpter, uint32_t frame)
{
    return frame_list_number(excerpter->frames, &excerpter->report->tree.frames.items[frame]);
}

/* A listing per file, the function's own first. */
static json_t *listings_json(Excerpter *excerpter, uint32_t frame)
{
    const uint32_t own =
        intern_number(excerpter->paths, excerpter->report->tree.frames.items[frame].file);
    const Entries entries = entries_of(excerpter, frame);
    json_t *const listings = json_array();
    json_t *lines = NULL, *calls = NULL;
    VEC_EACH (entry, &entries) {
        if (entry == entries.items || entry->file != entry[-1].file) {
            lines = json_array();
            calls = json_array();
            json_array_insert_new(listings, entry->file == own ? 0 : json_array_size(listings),
                                  json_pack("{sI so so}", "file", (json_int_t)entry->file, "lines",
                                            lines, "calls", calls));
        }
        const json_int_t line = entry->line, cost = entry->cost;
        if (entry->callee == NO_ID)
            json_array_append_new(lines, json_pack("[II]", line, cost));
        else
            json_array_append_new(calls,
                                  json_pack("[IIII]", line, number_of(excerpter, entry->callee),
                                            (json_int_t)entry->calls, cost));
        VEC_PUSH(&excerpter->shown, *entry);
    }
    free(entries.items);
    return listings;
}

static Cost block_cost(const Report *report, uint32_t id)
{
    return cost_row(&report->profile->block_costs, id)[report->event];
}

static int compare_blocks(const void *left, const void *right, void *context)
{
    const Report *const report = context;
    const Block *const blocks = report->profile->blocks.items;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = COMPARE(block_cost(report, b), block_cost(report, a));
    return order ? order : COMPARE(blocks[a].place.address, blocks[b].place.address);
}

static json_t *blocks_json(Excerpter *excerpter, uint32_t frame)
{
    const Report *const report = excerpter->report;
    json_t *const hottest = json_array();
    group_sort(&excerpter->blocks, frame, compare_blocks, (void *)report);
    GROUP_EACH (id, &excerpter->blocks, frame) {
        if (json_array_size(hottest) == MOST_BLOCKS)
            break;
        const Block *const block = &report->profile->blocks.items[*id];
        json_array_append_new(
            hottest, json_pack("[oIIIII]", json_sprintf("0x%" PRIx64, block->place.address),
                               (json_int_t)strlen(block->lengths), (json_int_t)block->executions,
                               (json_int_t)block_cost(report, *id),
                               (json_int_t)intern_number(excerpter->paths, block->place.file),
                               (json_int_t)block->place.line));
    }
    return hottest;
}

static void set_numbered(json_t *object, uint64_t number, json_t *value)
{
    char key[24];
    snprintf(key, sizeof key, "%" PRIu64, number);
    json_object_set_new(object, key, value);
}

static json_t *line_json(const char *text, size_t length)
{
    if (length > 0 && text[length - 1] == '\r')
        length--;
    size_t kept = length > LONGEST_LINE ? LONGEST_LINE : length;
    while (kept < length && kept > 0 && (text[kept] & 0xc0) == 0x80)
        kept--;
    char *const line = mem_printf("%.*s%s", (int)kept, text, kept < length ? "…" : "");
    json_t *const string = escape_json(line);
    free(line);
    return string;
}

/* The lines of `source` that are near the entries, which are sorted. */
static json_t *lines_json(const Source *source, const Entry *entry, const Entry *end)
{
    json_t *const lines = json_object();
    const char *text = source->text, *const text_end = text + source->size;
    for (uint64_t line = 1; text < text_end && entry < end; line++) {
        const char *const newline = memchr(text, '\n', (size_t)(text_end - text));
        const char *const line_end = newline ? newline : text_end;
        if (line + CONTEXT_LINES >= entry->line)
            set_numbered(lines, line, line_json(text, (size_t)(line_end - text)));
        while (entry < end && (uint64_t)entry->line + CONTEXT_LINES <= line)
            entry++;
        text = line_end + 1;
    }
    return lines;
}

static bool find_source(Source *source, const char *path, const Report *report)
{
    VEC_EACH (kept, &report->profile->sources) {
        const SourceBytes copy = strcmp(kept->path, path) == 0
                                     ? source_read_kept(report->profile, kept)
                                     : (SourceBytes){0};
        *source = (Source){"", copy.bytes, copy.size, 0};
        if (source->text)
            return true;
    }
    const ReportOptions *const options = report->options;
    VEC_EACH (map, &options->source_maps) {
        const size_t old = strcspn(*map, "=");
        if (strncmp(path, *map, old) != 0)
            continue;
        char *const mapped = mem_printf("%s%s", *map + old + 1, path + old);
        const bool found = source_load(source, mapped, &(StrVec){0});
        free(mapped);
        if (found)
            return true;
    }
    return source_load(source, path, &options->source_folders);
}

static json_t *sources_json(Excerpter *excerpter)
{
    const Report *const report = excerpter->report;
    struct stat status;
    const bool dated = stat(report->profile->parts.items[0].path, &status) == 0;
    json_t *const sources = json_object();
    VEC_SORT_AND_SUM(&excerpter->shown, compare_entries);
    const Entry *const entries = excerpter->shown.items;
    for (size_t first = 0, end = 0; first < excerpter->shown.count; first = end) {
        const uint32_t file = entries[first].file;
        while (end < excerpter->shown.count && entries[end].file == file)
            end++;
        Source source;
        if (!find_source(&source, excerpter->paths->strings.items[file], report))
            continue;
        set_numbered(sources, file,
                     json_pack("{sb so}", "newer", dated && source.modified > status.st_mtime,
                               "lines", lines_json(&source, entries + first, entries + end)));
        free(source.text);
    }
    return sources;
}

/* A function that only calls costly ones deserves a listing too, though less. */
static Cost priority_of(const CallGraphNode *function)
{
    return function->self / 2 + function->total / 32;
}

static int compare_priority(const void *left, const void *right, void *context)
{
    const CallGraphNode *const nodes = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const Cost first = priority_of(&nodes[a]), second = priority_of(&nodes[b]);
    return first != second ? COMPARE(second, first) : COMPARE(a, b);
}

/* For each frame, the self cost that its lines and blocks are shares of. */
static Cost *unfiltered_costs(const Report *report)
{
    Cost *const costs = mem_alloc(report->tree.frames.count, sizeof *costs);
    for (size_t i = 0; i < report->profile->functions.count; i++)
        costs[report->tree.frame_of.items[i]] +=
            cost_row(&report->profile->self_costs, i)[report->event];
    return costs;
}

/* Adds functions, the most interesting first. Returns whether all had room. */
static bool add_code(Excerpter *excerpter, json_t *code)
{
    VEC(uint32_t) frames = {0};
    for (uint32_t i = 0; i < excerpter->report->tree.frames.count; i++)
        if (excerpter->graph->nodes[i].present &&
            (group_size(&excerpter->positions, i) || group_size(&excerpter->blocks, i)))
            VEC_PUSH(&frames, i);
    if (frames.count)
        qsort_r(frames.items, frames.count, sizeof(uint32_t), compare_priority,
                excerpter->graph->nodes);
    Cost *const costs = unfiltered_costs(excerpter->report);
    size_t i = 0;
    for (; i < frames.count && i < MOST_FUNCTIONS && excerpter->shown.count < MOST_LINES; i++) {
        json_t *const listings = listings_json(excerpter, frames.items[i]);
        json_t *const blocks = blocks_json(excerpter, frames.items[i]);
        set_numbered(code, (uint64_t)number_of(excerpter, frames.items[i]),
                     json_pack("{sI so so}", "self", (json_int_t)costs[frames.items[i]], "listings",
                               listings, "blocks", blocks));
    }
    free(costs);
    free(frames.items);
    return i == frames.count;
}

json_t *excerpts_json(const Report *report, const CallGraph *graph, FrameList *list,
                      Interner *paths)
{
    const Profile *const profile = report->profile;
    const size_t frames = report->tree.frames.count;
    Excerpter excerpter = {
        .report = report,
        .graph = graph,
        .frames = list,
        .paths = paths,
        .positions = groups_make(profile->positions.count, frames, frame_of_position, report),
        .sites = groups_make(profile->sites.count, frames, frame_of_site, report),
        .blocks = groups_make(profile->blocks.count, frames, frame_of_block, report),
    };
    json_t *const code = json_object();
    const bool whole = add_code(&excerpter, code);
    json_t *const sources = report->options->omit_source ? json_object() : sources_json(&excerpter);
    groups_free(&excerpter.positions);
    groups_free(&excerpter.sites);
    groups_free(&excerpter.blocks);
    free(excerpter.shown.items);
    return json_pack("{so sb so si}", "code", code, "codeIsPartial", !whole, "sources", sources,
                     "context", CONTEXT_LINES);
}
