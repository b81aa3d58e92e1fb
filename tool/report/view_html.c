/* The html view. web/functions.js describes the data that it writes after the flame graph. */
#include "base/escape.h"
#include "base/number.h"
#include "diff/change.h"
#include "render/flame.h"
#include "render/page.h"
#include "report/source_excerpts.h"
#include "report/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void write_summary(FILE *out, const Report *report, size_t functions)
{
    static const char *const stacks[] = {"none", "estimated", "exact"};
    const CallTree *const tree = &report->tree;
    const Cost before = tree->nodes.items[TREE_ROOT].base_total, change = report->total - before;
    const Tone tone = change > 0 ? TONE_BAD : change < 0 ? TONE_GOOD : TONE_PLAIN;
    const Number total = number_count((uint64_t)report->total);
    const Number base = number_count((uint64_t)before), delta = number_delta(change);
    const Number percent = number_change(cost_percent(before, report->total));
    const Number function_count = number_count(functions);
    const Number threads = number_count(report->profile->threads.count);

    VEC(PageFigure) figures = {0};
    const char *const unit = strcmp(tree->unit, "Ir") == 0 ? "Instructions" : tree->unit;
    VEC_PUSH(&figures, (PageFigure){unit, total.text, TONE_PLAIN});
    if (tree->differential) {
        VEC_PUSH(&figures, (PageFigure){"In the base", base.text, TONE_PLAIN});
        VEC_PUSH(&figures, (PageFigure){"Difference", delta.text, tone});
        VEC_PUSH(&figures, (PageFigure){"Change", percent.text, tone});
    }
    VEC_PUSH(&figures, (PageFigure){"Functions", function_count.text, TONE_PLAIN});
    if (report->profile->threads.count > 0)
        VEC_PUSH(&figures, (PageFigure){"Threads", threads.text, TONE_PLAIN});
    const bool is_exact = tree->detail == CALLS_STACKS && !tree->lacks_callers;
    VEC_PUSH(&figures,
             (PageFigure){"Stacks", tree->lacks_callers ? "incomplete" : stacks[tree->detail],
                          is_exact ? TONE_PLAIN : TONE_WARN});
    if (report->inlined != INLINED_NONE)
        VEC_PUSH(&figures, (PageFigure){"Inlined frames",
                                        report->inlined == INLINED_EXACT ? "exact" : "estimated",
                                        TONE_PLAIN});
    page_figures(out, figures.items, figures.count);
    free(figures.items);
    VEC_EACH (caveat, &report->caveats)
        page_caveat(out, *caveat);
}

static void write_member(FILE *out, const char *key, json_t *value)
{
    fprintf(out, ",\"%s\":", key);
    escape_write_script(out, value);
    json_decref(value);
}

static void write_function(FILE *out, const CallTree *tree, uint32_t id,
                           const CallGraphNode *function, Interner *paths)
{
    const Frame *const frame = &tree->frames.items[id];
    const uint32_t object = intern_number(paths, frame->object);
    fprintf(out,
            "{\"id\":%u,\"object\":%u,\"file\":%u,\"calls\":%" PRId64 ",\"self\":%" PRId64
            ",\"total\":%" PRId64,
            id, object, intern_number(paths, frame->file), function->calls, function->self,
            function->total);
    if (tree->differential)
        fprintf(out, ",\"baseSelf\":%" PRId64 ",\"baseTotal\":%" PRId64, function->base_self,
                function->base_total);
    char *const title = frame_title(frame), *const label = flame_label(frame);
    write_member(out, "name", escape_json(title));
    if (strcmp(label, title) != 0)
        write_member(out, "label", escape_json(label));
    putc('}', out);
    free(label);
    free(title);
}

static void write_callgraph(FILE *out, const CallTree *tree, const CallGraph *graph,
                            Interner *paths)
{
    const char *separator = "";
    fputs("\"functions\":[", out);
    for (uint32_t i = 0; i < tree->frames.count; i++) {
        if (!graph->nodes[i].present)
            continue;
        fputs(separator, out);
        write_function(out, tree, i, &graph->nodes[i], paths);
        separator = ",\n";
    }
    fputs("],\n\"links\":[", out);
    VEC_EACH (edge, &graph->edges) {
        fprintf(out, "%s[%u,%u,%" PRId64 ",%" PRId64, edge == graph->edges.items ? "" : ",",
                edge->caller, edge->callee, edge->calls, edge->cost);
        if (tree->differential)
            fprintf(out, ",%" PRId64, edge->base_cost);
        putc(']', out);
    }
    fputs("]\n", out);
}

static void write_functions(FILE *out, const Report *report, const CallGraph *graph)
{
    Interner paths = {0};
    fputs("<div id=\"functions\"><script type=\"application/json\">{", out);
    write_callgraph(out, &report->tree, graph, &paths);
    write_member(out, "unit", escape_json(report->tree.unit));
    write_member(out, "total", json_integer(report->total));
    write_member(out, "differential", json_boolean(report->tree.differential));
    write_member(out, "filtered", json_boolean(!filter_is_empty(&report->options->filter)));
    write_member(out, "excerpts", excerpts_json(report, graph, &paths));
    json_t *const list = json_array();
    VEC_EACH (path, &paths.strings)
        json_array_append_new(list, escape_json(name_is_unknown(*path) ? "" : *path));
    write_member(out, "paths", list);
    fputs("}</script></div>\n", out);
    interner_free(&paths);
}

void view_html(const Report *report, FILE *out)
{
    CallGraph graph = callgraph_of(report);
    size_t functions = 0;
    for (size_t i = 0; i < report->tree.frames.count; i++)
        functions += graph.nodes[i].present;

    page_begin(out, report->title);
    write_summary(out, report, functions);
    fputs("<section aria-label=\"Flame graph\">\n", out);
    flame_embed(out, &report->tree, FLAME_NODES_PAGE);
    fputs("</section>\n", out);
    if (functions > 0)
        write_functions(out, report, &graph);
    page_end(out);
    callgraph_free(&graph);
}
