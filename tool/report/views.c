/* What several views share. */
#include "report/views.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

Document view_document(const Report *report, const char *view, FILE *out)
{
    const ReportOptions *const options = report->options;
    Document document = {.out = out, .format = options->format, .terminal = options->terminal};
    if (options->format == FORMAT_JSON) {
        /* `version` is the name that 0.1.0 gave `format`. */
        document_json_preamble(&document, json_pack("{si si ss so so sI sb so}", "format",
                                                    JSON_FORMAT, "version", JSON_FORMAT, "view",
                                                    view, "title", escape_json(report->title),
                                                    "event", escape_json(report->tree.unit),
                                                    "total", (json_int_t)report->total, "estimate",
                                                    report->tree.detail == CALLS_EDGES, "caveats",
                                                    strvec_json(&report->caveats)));
        return document;
    }
    char *const total =
        mem_printf("%s %s", number_count((uint64_t)report->total).text, report->tree.unit);
    document_preamble(&document, report->title, total, &report->caveats);
    free(total);
    return document;
}

void view_add_share(const Report *report, Table *table, Cost cost, bool with_cost)
{
    const double share = number_share((uint64_t)cost, (uint64_t)report->total);
    table_percent(table, share);
    table_tone(table, share >= 5 ? TONE_BAD : share >= 0.5 ? TONE_GOOD : TONE_PLAIN);
    if (with_cost)
        table_count(table, (uint64_t)cost);
}

static void visit_tree(const CallTree *tree, StackVisitor *visit, void *context)
{
    char **const names = mem_alloc(tree->frames.count, sizeof *names);
    size_t *const length_at = mem_alloc(tree->nodes.count, sizeof *length_at); /* by depth */
    Bytes stack = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *const node = &tree->nodes.items[i];
        if (!names[node->frame]) {
            char *const title = frame_title(&tree->frames.items[node->frame]);
            names[node->frame] = escape_copy(ESCAPE_FOLDED, title);
            free(title);
        }
        stack.count = length_at[node->depth - 1];
        if (node->depth > 1)
            VEC_PUSH(&stack, ';');
        bytes_append(&stack, names[node->frame], strlen(names[node->frame]));
        length_at[node->depth] = stack.count;
        visit(context, node, stack.items, stack.count);
    }
    for (size_t i = 0; i < tree->frames.count; i++)
        free(names[i]);
    free(stack.items);
    free(length_at);
    free(names);
}

void view_each_stack(const Report *report, StackVisitor *visit, void *context)
{
    if (report->least == 0) {
        visit_tree(&report->tree, visit, context);
        return;
    }
    CallTree pruned = calltree_prune(&report->tree, report->least);
    visit_tree(&pruned, visit, context);
    calltree_free(&pruned);
}
