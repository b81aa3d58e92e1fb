/* The tree view: a row per thread and function, with its call chains underneath. */
#include "report/call_chains.h"
#include "report/views.h"

#include <stdlib.h>

typedef struct {
    uint32_t thread; /* a node */
    uint32_t frame;
    uint32_t latest; /* of the nodes where its chains start, which `earlier` links */
    Cost children, self;
    Cost rank; /* one of those two */
} Row;

typedef struct {
    const Report *report;
    VEC(Row) rows;
    size_t shown;
    uint32_t *earlier; /* per node; TREE_ROOT ends a list */
    ChainFinder finder;
} TreeView;

static void add_rows(TreeView *view)
{
    const CallTree *const tree = &view->report->tree;
    bool *const outermost = calltree_outermost(tree);
    size_t *const row_after = mem_alloc(tree->frames.count, sizeof *row_after);
    TREE_EACH_CHILD (thread, tree, TREE_ROOT) {
        const size_t first_row = view->rows.count;
        for (uint32_t i = thread + 1; i < tree->nodes.items[thread].end; i++) {
            const TreeNode *const node = &tree->nodes.items[i];
            if (node->total == 0)
                continue;
            if (row_after[node->frame] <= first_row) {
                VEC_PUSH(&view->rows, (Row){.thread = thread, .frame = node->frame});
                row_after[node->frame] = view->rows.count;
            }
            Row *const row = &view->rows.items[row_after[node->frame] - 1];
            row->self += node->self;
            row->children += outermost[i] ? node->total : 0;
            if (outermost[i] || view->finder.of_self) {
                view->earlier[i] = row->latest;
                row->latest = i;
            }
        }
    }
    free(row_after);
    free(outermost);
}

/* Edges are recorded for all threads together, so they serve only a function that has one row. */
static void take_edge_totals(TreeView *view)
{
    const CallTree *const tree = &view->report->tree;
    uint32_t *const rows_of = mem_alloc(tree->frames.count, sizeof *rows_of);
    VEC_EACH (row, &view->rows)
        rows_of[row->frame]++;
    VEC_EACH (row, &view->rows)
        if (rows_of[row->frame] == 1)
            row->children = tree->edge_totals.items[row->frame].total;
    free(rows_of);
}

/* Among equals, callers come first. */
static int compare_rows(const void *left, const void *right)
{
    const Row *const a = left, *const b = right;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->latest, b->latest);
}

static const Chains *chains_of(TreeView *view, size_t row)
{
    VEC(uint32_t) nodes = {0};
    if (row < view->shown)
        for (uint32_t node = view->rows.items[row].latest; node; node = view->earlier[node])
            VEC_PUSH(&nodes, node);
    const Chains *const chains = chains_find(&view->finder, nodes.items, nodes.count);
    free(nodes.items);
    /* Estimated stacks may give a function more than its calls cost. */
    VEC_EACH (link, &view->finder.chains)
        if (link->cost > view->rows.items[row].children)
            link->cost = view->rows.items[row].children;
    return chains;
}

static void draw_chains(void *context, size_t row, FILE *out)
{
    TreeView *const view = context;
    chains_write_text(chains_of(view, row), view->report, out);
}

static void attach_chains(void *context, size_t row, json_t *object)
{
    TreeView *const view = context;
    json_object_set_new(object, "chains", chains_json(chains_of(view, row), &view->report->tree));
}

/* People get percentages alone, as from perf; programs get the counts too. */
static void add_cells(const Report *report, Table *table, const Row *row, bool readable)
{
    const CallTree *const tree = &report->tree;
    const Frame *const frame = &tree->frames.items[row->frame];
    char *const title = frame_title(frame);
    view_add_share(report, table, row->children, !readable);
    view_add_share(report, table, row->self, !readable);
    table_text(table, calltree_frame_at(tree, row->thread)->name);
    table_text(table, readable ? path_title(frame->object) : frame->object);
    table_text(table, title);
    table_tone(table, TONE_STRONG);
    free(title);
}

static void add_rest(Table *table, const TreeView *view, bool readable)
{
    Cost rest = 0;
    for (size_t i = view->shown; i < view->rows.count; i++)
        rest += view->rows.items[i].self;
    for (int i = readable ? 1 : 2; i > 0; i--)
        table_blank(table);
    view_add_share(view->report, table, rest, !readable);
    table_blank(table);
    table_blank(table);
    table_more(table, view->rows.count - view->shown);
}

void view_tree(const Report *report, FILE *out)
{
    const ReportOptions *const options = report->options;
    TreeView view = {
        .report = report,
        .earlier = mem_alloc(report->tree.nodes.count, sizeof(uint32_t)),
        .finder = {.tree = &report->tree,
                   .order = options->order,
                   .least = report->least,
                   .of_self = options->by_self && options->order == ORDER_CALLEE},
    };
    add_rows(&view);
    if (report->tree.edge_totals.count)
        take_edge_totals(&view);
    VEC_EACH (row, &view.rows)
        row->rank = options->by_self ? row->self : row->children;
    VEC_SORT(&view.rows, compare_rows);

    Document document = view_document(report, "tree", out);
    Table *const table = table_new();
    document.after_row = draw_chains;
    document.extend_row = attach_chains;
    document.context = &view;
    const bool readable = document_is_readable(&document);
    table_column(table, "Children", "children_percent", COLUMN_NUMBER);
    if (!readable)
        table_column(table, "children", NULL, COLUMN_NUMBER);
    table_column(table, "Self", "self_percent", COLUMN_NUMBER);
    if (!readable)
        table_column(table, "self", NULL, COLUMN_NUMBER);
    table_column(table, "Command", "comm", COLUMN_NAME);
    table_column(table, "Shared Object", "dso", COLUMN_NAME);
    table_column(table, "Symbol", "symbol", COLUMN_NAME);
    while (view.shown < view.rows.count && view.rows.items[view.shown].rank >= report->least)
        add_cells(report, table, &view.rows.items[view.shown++], readable);
    if (view.shown < view.rows.count)
        add_rest(table, &view, readable);
    document_table(&document, table);

    chains_free(&view.finder);
    free(view.earlier);
    free(view.rows.items);
}
