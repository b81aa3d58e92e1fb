#include "report/code_views.h"

#include "diff/function_detail.h"
#include "profile/dwarf/read_code.h"
#include "render/change_table.h"
#include "render/code_table.h"
#include "report/assembly.h"

#include <stdlib.h>

/* These bound the page's size, whatever the program's. */
enum { MOST_CHANGED = 200, MOST_LINES = 100, MOST_BLOCKS = 20 };
enum { MOST_LISTED = 50, MOST_LISTED_ROWS = 30000, SHORT_FUNCTION = 300, BLOCK_SHARE = 1000 };

typedef struct {
    const Report *report;
    FrameList *frames;
    bool shows_instructions;
    json_t *views;
} Viewer;

/* Gives a frame's view a member. */
static void set_member(const Viewer *viewer, const Frame *frame, const char *key, json_t *value)
{
    char number[16];
    snprintf(number, sizeof number, "%u", frame_list_number(viewer->frames, frame));
    if (!json_object_get(viewer->views, number))
        json_object_set_new(viewer->views, number, json_object());
    json_object_set_new(json_object_get(viewer->views, number), key, value);
}

static void set_table(const Viewer *viewer, const Frame *frame, const char *key, Table *table)
{
    set_member(viewer, frame, key, table_cells_json(table));
    table_free(table);
}

static void add_change(const Viewer *viewer, Detail *detail)
{
    const Function *const function = detail->whole.function;
    const Frame frame = {FRAME_FUNCTION, function->name, function->object, function->file,
                         function_line(function)};
    bool has_line = false;
    VEC_EACH (line, &detail->lines) {
        has_line |= change_has_line(line);
        line->text = viewer->report->options->omit_source ? NULL : line->text;
    }
    if (has_line) {
        set_member(viewer, &frame, "lines", changes_json(&detail->lines, MOST_LINES));
        set_member(viewer, &frame, "lineCount", json_integer((json_int_t)detail->lines.count));
    }
    if (detail->blocks.count)
        set_table(viewer, &frame, "blocks", block_changes_table(&detail->blocks, MOST_BLOCKS));
}

static void add_changes(const Viewer *viewer, Profile *const profiles[SIDES])
{
    const DiffOptions options = {viewer->report->tree.unit,
                                 .renames = &viewer->report->options->renames};
    Diff diff;
    Error unshared; /* the report would have failed */
    if (!diff_profiles(&diff, profiles[SIDE_BASE], profiles[SIDE_CANDIDATE], options, &unshared))
        return;
    const Changes ranked = diff_ranked(&diff);
    bool *const chosen = mem_alloc(diff.pairing.functions.count, sizeof *chosen);
    for (size_t i = 0; i < rows_shown(ranked.count, MOST_CHANGED); i++)
        chosen[ranked.items[i].function - diff.pairing.functions.items] =
            !object_is_script(ranked.items[i].function->object);
    Details details =
        details_of(&diff, profiles, (DetailOptions){chosen, .blocks = viewer->shows_instructions});
    VEC_EACH (detail, &details.functions)
        add_change(viewer, detail);
    details_free(&details);
    free(chosen);
    free(ranked.items);
    diff_free(&diff);
}

/* A frame, and the self cost of its symbols. */
typedef struct {
    uint32_t frame;
    Cost cost;
} FrameCost;

static int by_cost(const void *left, const void *right)
{
    const FrameCost *const a = left, *const b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(a->frame, b->frame);
}

static uint32_t frame_of_function(const void *context, uint32_t function)
{
    const CallTree *const tree = context;
    return function < tree->frame_of.count ? tree->frame_of.items[function] : NO_ID;
}

/* Returns how many rows it has. A long function loses its cheapest blocks. */
static size_t add_listing(const Viewer *viewer, Disassembler *disassembler, Sources *sources,
                          const Groups *symbols, FrameCost listed)
{
    Disassembly code = {0};
    Error absent;
    bool is_whole = true;
    GROUP_EACH (id, symbols, listed.frame)
        is_whole &= disassemble(&code, disassembler, *id, &absent);
    size_t rows = 0;
    if (is_whole && code.count) {
        Table *const table = assembly_table(
            &code, sources, code.count > SHORT_FUNCTION ? listed.cost / BLOCK_SHARE : 0);
        rows = table_rows(table);
        set_table(viewer, &viewer->report->tree.frames.items[listed.frame], "listing", table);
    }
    free(code.items);
    return rows;
}

static void add_listings(const Viewer *viewer, Profile *profile)
{
    const CallTree *const tree = &viewer->report->tree;
    Groups symbols =
        groups_make(profile->functions.count, tree->frames.count, frame_of_function, tree);
    FrameCost *const order = mem_alloc(tree->frames.count, sizeof *order);
    for (uint32_t frame = 0; frame < tree->frames.count; frame++) {
        order[frame].frame = frame;
        GROUP_EACH (id, &symbols, frame)
            order[frame].cost += cost_row(&profile->self_costs, *id)[viewer->report->event];
    }
    qsort(order, tree->frames.count, sizeof *order, by_cost);
    const size_t count = rows_shown(tree->frames.count, MOST_LISTED);
    bool *const wanted = mem_alloc(profile->functions.count, sizeof *wanted);
    for (size_t i = 0; i < count; i++)
        GROUP_EACH (id, &symbols, order[i].frame)
            wanted[*id] = true;
    profile_read_code(profile, wanted);

    Error no_blocks;
    Disassembler *const disassembler = disassembler_open(profile, &no_blocks);
    Sources sources = {.profile = profile};
    for (size_t i = 0, rows = 0; disassembler && i < count && rows < MOST_LISTED_ROWS; i++)
        rows += add_listing(viewer, disassembler, &sources, &symbols, order[i]);
    sources_free(&sources);
    disassembler_close(disassembler);
    free(wanted);
    free(order);
    groups_free(&symbols);
}

json_t *code_views_json(const Report *report, Profile *const profiles[SIDES], FrameList *frames)
{
    const Viewer viewer = {report, frames,
                           strcmp(report->tree.unit, "Ir") == 0 && !report->options->omit_source,
                           json_object()};
    if (profiles[SIDE_BASE])
        add_changes(&viewer, profiles);
    if (viewer.shows_instructions)
        add_listings(&viewer, profiles[SIDE_CANDIDATE]);
    return viewer.views;
}
