/* The scopes view: a row for each stack of named scopes. */
#include "base/number.h"
#include "report/views.h"

#include <string.h>

enum { BATCH_ROWS = 10000 };

typedef struct {
    const Report *report;
    Document document;
    Table *table;
    size_t stack_width; /* 0 for any */
} ScopesView;

static size_t stack_width(const Report *report, const Document *document)
{
    const size_t width = document->terminal.width;
    if (!width || !document_is_readable(document))
        return 0;
    if (document->format == FORMAT_MARKDOWN)
        return MARKDOWN_NAME_WIDTH;
    const size_t numbers = 4 * strlen(number_count((uint64_t)report->total).text) + 24;
    return width > numbers ? width - numbers : 1;
}

/* A stack that is too long loses its outermost frames. */
static void add_stack(Table *table, const char *stack, size_t length, size_t width)
{
    const char *cut = NULL;
    if (width && length > width) {
        cut = strchr(stack + length - width + 1, ';');
        cut = cut ? cut : strrchr(stack, ';');
    }
    table_printf(table, "%s%s", cut ? "…" : "", cut ? cut : stack);
}

static void add_row(void *context, const TreeNode *node, const char *stack, size_t length)
{
    ScopesView *const view = context;
    Table *const table = view->table;
    const uint64_t calls = (uint64_t)node->calls;
    add_stack(table, stack, length, view->stack_width);
    table_count(table, calls);
    if (node->calls > 0)
        table_count(table, ((uint64_t)node->total + calls / 2) / calls);
    else
        table_blank(table);
    table_count(table, (uint64_t)node->total);
    view_add_share(view->report, table, node->total, false);
    table_count(table, (uint64_t)node->self);
    view_add_share(view->report, table, node->self, false);
    if (table_rows(table) == BATCH_ROWS)
        document_rows(&view->document, table);
}

void view_scopes(const Report *report, FILE *out)
{
    static const struct {
        const char *key, *brief; /* the keys alone would fill a terminal */
    } columns[] = {
        {"collapsed_stack", "Stack"},        {"num_calls", "Calls"},
        {"ir_per_call", "Per call"},         {"total_ir", "Total"},
        {"percent_total_ir", "%"},           {"total_ir_exclusive", "Exclusive"},
        {"percent_total_ir_exclusive", "%"},
    };
    ScopesView view = {report, view_document(report, "scopes", out), table_new(), 0};
    view.stack_width = stack_width(report, &view.document);
    const bool brief = report->options->format == FORMAT_TEXT;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_column(view.table, brief ? columns[i].brief : columns[i].key, NULL,
                     i ? COLUMN_NUMBER : COLUMN_NAME);
    view_each_stack(report, add_row, &view);
    document_table(&view.document, view.table);
}
