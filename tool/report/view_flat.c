/* The flat view: self costs, added up by the sort keys. */
#include "report/views.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *texts[SORT_KEYS]; /* by SortKey */
    uint32_t line;
    bool inlined;
    Cost cost;
} Row;

typedef struct {
    const Report *report;
    VEC(Row) rows;
    Index index;
} Flat;

static int compare_keys(const ReportOptions *options, const Row *a, const Row *b)
{
    for (size_t i = 0; i < options->sort_count; i++) {
        const SortKey key = options->sort[i];
        const int order = a->texts[key] == b->texts[key] ? 0 : strcmp(a->texts[key], b->texts[key]);
        if (order)
            return order;
        if (key == SORT_SYMBOL && a->inlined != b->inlined)
            return a->inlined - b->inlined;
    }
    return COMPARE(a->line, b->line);
}

static void add_row(Flat *flat, Row row)
{
    const ReportOptions *const options = flat->report->options;
    uint64_t hash = row.line;
    for (size_t i = 0; i < options->sort_count; i++) {
        const char *const text = row.texts[options->sort[i]];
        hash = hash_mix(hash, hash_bytes(text, strlen(text)));
    }
    uint32_t id;
    const Cost cost = row.cost;
    row.cost = 0;
    INDEX_FIND_OR_APPEND(id, &flat->index, &flat->rows, hash,
                         compare_keys(options, known, &row) == 0, row);
    flat->rows.items[id].cost += cost;
}

static Row row_of(const char *thread, const Frame *frame, const char *file, Cost cost)
{
    return (Row){.texts = {[SORT_COMM] = thread,
                           [SORT_DSO] = frame->object,
                           [SORT_SYMBOL] = frame->name,
                           [SORT_FILE] = file,
                           [SORT_LINE] = file},
                 .inlined = frame->kind == FRAME_INLINED,
                 .cost = cost};
}

static void add_stacks(Flat *flat)
{
    const CallTree *const tree = &flat->report->tree;
    TREE_EACH_CHILD (thread, tree, TREE_ROOT) {
        const char *const name = calltree_frame_at(tree, thread)->name;
        for (uint32_t i = thread + 1; i < tree->nodes.items[thread].end; i++) {
            const Frame *const frame = calltree_frame_at(tree, i);
            if (tree->nodes.items[i].self)
                add_row(flat, row_of(name, frame, frame->file, tree->nodes.items[i].self));
        }
    }
}

static void add_lines(Flat *flat)
{
    static const Frame excluded = {FRAME_LABEL, HIDDEN_LABEL, "", HIDDEN_LABEL, 0};
    const Report *const report = flat->report;
    const CallTree *const tree = &report->tree;
    const Filter *const filter = &report->options->filter;
    const char *const thread = tree->nodes.count > 1 ? calltree_frame_at(tree, 1)->name : "";
    for (size_t i = 0; i < report->profile->positions.count; i++) {
        const Position *const position = &report->profile->positions.items[i];
        const Frame *const frame = &tree->frames.items[tree->frame_of.items[position->function]];
        const Cost cost = cost_row(&report->profile->position_costs, i)[report->event];
        const bool shown = filter_focuses_on(filter, frame) && !filter_hides(filter, frame);
        Row row = shown ? row_of(thread, frame, position->place.file, cost)
                        : row_of(thread, &excluded, excluded.file, cost);
        row.line = shown ? position->place.line : 0;
        if (cost)
            add_row(flat, row);
    }
}

static int compare_rows(const void *left, const void *right, void *options)
{
    const Row *const a = left, *const b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : compare_keys(options, a, b);
}

static void add_key_cell(Table *table, const Row *row, SortKey key, bool readable)
{
    const char *text = *row->texts[key] ? row->texts[key] : UNKNOWN_NAME;
    if (key == SORT_DSO && readable)
        text = path_title(text);
    const char *const mark = key == SORT_SYMBOL && row->inlined ? INLINED_MARK : "";
    if (key == SORT_LINE && row->line)
        table_printf(table, "%s:%u", text, row->line);
    else
        table_printf(table, "%s%s", text, mark);
}

static void add_rest(const Report *report, Table *table, const Row *rows, size_t count)
{
    Cost rest = 0;
    for (size_t i = 0; i < count; i++)
        rest += rows[i].cost;
    view_add_share(report, table, rest, true);
    for (size_t i = 1; i < report->options->sort_count; i++)
        table_blank(table);
    table_more(table, count);
}

void view_flat(const Report *report, FILE *out)
{
    static const char *const titles[] = {"Command", "Shared Object", "Symbol", "Source File",
                                         "Source:Line"};
    static const char *const keys[] = {"comm", "dso", "symbol", "file", "line"};
    const ReportOptions *const options = report->options;
    Flat flat = {.report = report};
    (report_sorts_by(options, SORT_LINE) ? add_lines : add_stacks)(&flat);
    if (flat.rows.count)
        qsort_r(flat.rows.items, flat.rows.count, sizeof(Row), compare_rows, (void *)options);

    Document document = view_document(report, "flat", out);
    Table *const table = table_new();
    table_column(table, "Overhead", "percent", COLUMN_NUMBER);
    table_column(table, report->tree.unit, "self", COLUMN_NUMBER);
    for (size_t i = 0; i < options->sort_count; i++)
        table_column(table, titles[options->sort[i]], keys[options->sort[i]], COLUMN_NAME);
    const bool readable = document_is_readable(&document);
    size_t shown = 0;
    for (; shown < flat.rows.count && flat.rows.items[shown].cost >= report->least; shown++) {
        view_add_share(report, table, flat.rows.items[shown].cost, true);
        for (size_t i = 0; i < options->sort_count; i++)
            add_key_cell(table, &flat.rows.items[shown], options->sort[i], readable);
    }
    if (shown < flat.rows.count)
        add_rest(report, table, flat.rows.items + shown, flat.rows.count - shown);
    document_table(&document, table);
    index_free(&flat.index);
    free(flat.rows.items);
}
