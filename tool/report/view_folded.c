/* The two views that spell out each stack as `a;b;c`: folded and scopes. */
#include "base/escape.h"
#include "base/number.h"
#include "report/sheet.h"
#include "report/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_ROWS = 10000 };

typedef void StackVisitor(void *context, const TreeNode *node, const char *stack, size_t length);

static void visit_tree(const CallTree *tree, StackVisitor *visit, void *context)
{
    char **const names = mem_alloc(tree->frames.count, sizeof *names);
    size_t *const length_at = mem_alloc(tree->nodes.count, sizeof *length_at); /* by depth */
    VEC(char) stack = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        if (!names[node->frame]) {
            char *const title = frame_title(&tree->frames.items[node->frame]);
            names[node->frame] = escape_copy(ESCAPE_FOLDED, title);
            free(title);
        }
        const size_t length = strlen(names[node->frame]);
        stack.count = length_at[node->depth - 1];
        if (node->depth > 1)
            VEC_PUSH(&stack, ';');
        VEC_RESERVE(&stack, length + 1);
        memcpy(stack.items + stack.count, names[node->frame], length + 1);
        length_at[node->depth] = stack.count + length;
        visit(context, node, stack.items, length_at[node->depth]);
    }
    for (size_t i = 0; i < tree->frames.count; i++)
        free(names[i]);
    free(stack.items);
    free(length_at);
    free(names);
}

static void visit_stacks(const Report *report, StackVisitor *visit, void *context)
{
    if (report->least == 0) {
        visit_tree(&report->tree, visit, context);
        return;
    }
    CallTree pruned = calltree_prune(&report->tree, report->least);
    visit_tree(&pruned, visit, context);
    calltree_free(&pruned);
}

static void write_folded(void *out, const TreeNode *node, const char *stack, size_t length)
{
    if (node->self == 0)
        return;
    fwrite(stack, 1, length, out);
    fprintf(out, " %" PRId64 "\n", node->self);
}

static void write_folded_pair(void *out, const TreeNode *node, const char *stack, size_t length)
{
    if (node->self == 0 && node->base_self == 0)
        return;
    fwrite(stack, 1, length, out);
    fprintf(out, " %" PRId64 " %" PRId64 "\n", node->base_self, node->self);
}

void view_folded(const Report *report, FILE *out)
{
    visit_stacks(report, report->tree.differential ? write_folded_pair : write_folded, out);
}

/* The columns that a stack may take where people read it, or 0 for any number. */
static size_t stack_width(const Sheet *sheet)
{
    const ReportOptions *const options = sheet->report->options;
    const size_t width = options->terminal.width;
    if (!width || !sheet_is_for_people(sheet))
        return 0;
    if (options->format == SHEET_MARKDOWN)
        return MARKDOWN_NAME_WIDTH;
    const size_t numbers = 4 * strlen(number_count((uint64_t)sheet->report->total).text) + 24;
    return width > numbers ? width - numbers : 1;
}

/* A stack that is too long loses its outermost frames. */
static void add_stack_cell(Sheet *sheet, const char *stack, size_t length)
{
    const size_t width = stack_width(sheet);
    const char *cut = NULL;
    if (width && length > width) {
        cut = strchr(stack + length - width + 1, ';');
        cut = cut ? cut : strrchr(stack, ';');
    }
    char *const cell = mem_printf("%s%s", cut ? "…" : "", cut ? cut : stack);
    table_text(sheet->table, cell);
    free(cell);
}

static void add_scope_row(void *context, const TreeNode *node, const char *stack, size_t length)
{
    Sheet *const sheet = context;
    add_stack_cell(sheet, stack, length);
    table_count(sheet->table, (uint64_t)node->calls);
    if (node->calls > 0)
        table_count(sheet->table,
                    ((uint64_t)node->total + (uint64_t)node->calls / 2) / (uint64_t)node->calls);
    else
        table_blank(sheet->table);
    table_count(sheet->table, (uint64_t)node->total);
    sheet_share(sheet, node->total);
    table_count(sheet->table, (uint64_t)node->self);
    sheet_share(sheet, node->self);
    if (table_rows(sheet->table) == BATCH_ROWS)
        sheet_flush(sheet);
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
    Sheet sheet = sheet_begin(report, "scopes", out);
    const bool brief = report->options->format == SHEET_TEXT;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_column(sheet.table, brief ? columns[i].brief : columns[i].key, NULL,
                     i ? COLUMN_NUMBER : COLUMN_NAME);
    visit_stacks(report, add_scope_row, &sheet);
    sheet_end(&sheet);
}
