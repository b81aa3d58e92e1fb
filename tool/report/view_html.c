/* The page is its data, ProfileData in web/costs.js, from which the scripts make all that shows. */
#include "report/view_html.h"

#include "base/escape.h"
#include "base/json.h"
#include "render/flame.h"
#include "render/page.h"
#include "report/code_views.h"
#include "report/source_excerpts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_THREADS = 100 };

/* What the events share. */
typedef struct {
    Profile *profile, *base;
    FrameList frames;
    Interner paths;
    json_t *sources;
    StrVec caveats;
} Page;

static void write_member(FILE *out, const char *key, json_t *value)
{
    fprintf(out, ",\"%s\":", key);
    escape_write_script(out, value);
    json_decref(value);
}

static void write_callgraph(FILE *out, Page *page, const CallTree *tree, const CallGraph *graph)
{
    const Frame *const frames = tree->frames.items;
    const char *separator = "";
    fputs("{\"functions\":[", out);
    for (uint32_t i = 0; i < tree->frames.count; i++) {
        const CallGraphNode *const function = &graph->nodes[i];
        if (!function->present)
            continue;
        fprintf(out, "%s[%u,%" PRId64 ",%" PRId64 ",%" PRId64, separator,
                frame_list_number(&page->frames, &frames[i]), function->calls, function->self,
                function->total);
        if (tree->differential)
            fprintf(out, ",%" PRId64 ",%" PRId64, function->base_self, function->base_total);
        putc(']', out);
        separator = ",";
    }
    fputs("],\n\"links\":[", out);
    VEC_EACH (edge, &graph->edges) {
        const uint32_t caller = frame_list_number(&page->frames, &frames[edge->caller]);
        fprintf(out, "%s[%u,%u,%" PRId64 ",%" PRId64, edge == graph->edges.items ? "" : ",", caller,
                frame_list_number(&page->frames, &frames[edge->callee]), edge->calls, edge->cost);
        if (tree->differential)
            fprintf(out, ",%" PRId64, edge->base_cost);
        putc(']', out);
    }
    fputs("]}", out);
}

/* A thread, or with the name "" all of them. */
static void write_thread(FILE *out, Page *page, const char *name, const CallTree *tree,
                         const CallGraph *symbols, size_t most_nodes)
{
    const TreeNode *const root = &tree->nodes.items[TREE_ROOT];
    fprintf(out, "{\"total\":%" PRId64 ",\"baseTotal\":%" PRId64, root->total, root->base_total);
    write_member(out, "name", escape_json(name));
    fputs(",\n\"graph\":", out);
    flame_write_graph(out, tree, most_nodes, &page->frames);
    fputs(",\n\"symbols\":", out);
    write_callgraph(out, page, tree, symbols);
    CallGraph inlined = callgraph_of_inlined(tree);
    fputs(",\n\"inlined\":", out);
    write_callgraph(out, page, tree, &inlined);
    callgraph_free(&inlined);
    putc('}', out);
}

/* The children of the root are threads, the costliest first. Returns how many there are. */
static size_t write_threads(FILE *out, Page *page, const CallTree *tree, size_t most_nodes)
{
    size_t count = 0, written = 0;
    TREE_EACH_CHILD (node, tree, TREE_ROOT)
        count++;
    TREE_EACH_CHILD (node, tree, TREE_ROOT) {
        if (written++ == MOST_THREADS)
            break;
        CallTree thread = calltree_below(tree, node);
        CallGraph graph = callgraph_of_tree(&thread);
        fputs(",\n", out);
        write_thread(out, page, calltree_frame_at(tree, node)->name, &thread, &graph,
                     MIN(most_nodes, flame_share_nodes(MIN(count, MOST_THREADS))));
        callgraph_free(&graph);
        calltree_free(&thread);
    }
    return count;
}

static void write_each_thread(FILE *out, Page *page, Report *report, size_t most_nodes)
{
    if (page->profile->threads.count < 2 || report->tree.detail != CALLS_STACKS)
        return;
    ReportOptions options = *report->options;
    options.per_thread = true;
    options.inlined_frames = false; /* the profile has them by now */
    Report apart;
    Error error;
    if (!report_prepare(&apart, page->profile, page->base, &options, &error)) {
        strvec_add(&report->caveats, "No thread can be chosen: %s.", error.message);
        return;
    }
    if (write_threads(out, page, &apart.tree, most_nodes) > MOST_THREADS)
        strvec_add(&report->caveats, "Only the %d costliest threads can be chosen.", MOST_THREADS);
    report_free(&apart);
}

static void write_event(FILE *out, Page *page, Report *report, size_t most_nodes)
{
    static const char *const stacks[] = {"none", "estimated", "exact"};
    static const char *const inlined[] = {"", "exact", "estimated"};
    const CallTree *const tree = &report->tree;
    CallGraph graph = callgraph_of(report);
    fprintf(out, "{\"stacks\":\"%s\",\"inlinedFrames\":\"%s\",\"threads\":[",
            tree->lacks_callers ? "incomplete" : stacks[tree->detail], inlined[report->inlined]);
    write_thread(out, page, "", tree, &graph, most_nodes);
    write_each_thread(out, page, report, most_nodes);
    putc(']', out);

    json_t *const excerpts = excerpts_json(report, &graph, &page->frames, &page->paths);
    json_object_update_recursive(page->sources, json_object_get(excerpts, "sources"));
    json_object_del(excerpts, "sources");
    write_member(out, "excerpts", excerpts);
    write_member(out, "code",
                 code_views_json(report, (Profile *[]){page->base, page->profile}, &page->frames));
    write_member(out, "name", escape_json(tree->unit));
    write_member(out, "label", escape_json(page->profile->events.items[report->event].label));
    write_member(out, "caveats", strvec_json(&report->caveats));
    putc('}', out);
    callgraph_free(&graph);
}

/* Most benchmarks have a metric that counted nothing. */
static bool is_worth_showing(const Page *page, uint32_t event)
{
    const Event *const described = &page->profile->events.items[event];
    const uint32_t in_base = page->base ? profile_find_event(page->base, described->name) : NO_ID;
    return event_is_column(described) || page->profile->total[event] != 0 ||
           (in_base != NO_ID && page->base->total[in_base] != 0);
}

/* The events but the one that a report has by default, each after a comma; for free(). */
static char *other_events(Page *page, ReportOptions options)
{
    const Profile *const profile = page->profile;
    const uint32_t ir = profile_find_event(profile, "Ir"), usual = ir == NO_ID ? 0 : ir;
    Text text;
    FILE *const out = text_open(&text);
    for (uint32_t i = 0; i < profile->events.count; i++) {
        options.event = profile->events.items[i].name;
        if (i == usual || !is_worth_showing(page, i))
            continue;
        Report report;
        Error error;
        if (!report_prepare(&report, page->profile, page->base, &options, &error)) {
            strvec_add(&page->caveats, "%s is left out: %s.", options.event, error.message);
            continue;
        }
        fputs(",\n", out);
        write_event(out, page, &report, flame_share_nodes(profile->events.count - 1));
        report_free(&report);
    }
    return text_close(&text);
}

static void write_page(FILE *out, Page *page, Report *report, const char *others)
{
    page_begin(out, report->title);
    fputs("<noscript>This page needs JavaScript.</noscript>\n"
          "<div id=\"profile\"><script type=\"application/json\">{\"events\":[",
          out);
    write_event(out, page, report, FLAME_NODES_PAGE);
    fprintf(out, "%s],\n\"frames\":", others);
    frame_list_write(out, &page->frames, &page->paths);
    json_t *const paths = json_array();
    VEC_EACH (path, &page->paths.strings)
        json_array_append_new(paths, escape_json(name_is_unknown(*path) ? "" : *path));
    write_member(out, "paths", paths);
    write_member(out, "sources", json_incref(page->sources));
    write_member(out, "caveats", strvec_json(&page->caveats));
    write_member(out, "threadCount", json_integer((json_int_t)page->profile->threads.count));
    write_member(out, "filtered", json_boolean(!filter_is_empty(&report->options->filter)));
    if (report->base_title)
        write_member(out, "base", escape_json(report->base_title));
    fputs("}</script></div>\n", out);
    page_end(out);
}

bool view_html(Profile *profile, Profile *base, const ReportOptions *options, FILE *out,
               Error *error)
{
    Page page = {profile, base, frame_list_new(), .sources = json_object()};
    /* These come first, since stacks that have gained inlined frames hold Ir alone. */
    char *const others = options->event ? mem_strdup("") : other_events(&page, *options);
    Report report;
    const bool ok = report_prepare(&report, profile, base, options, error);
    if (ok) {
        write_page(out, &page, &report, others);
        report_free(&report);
    }
    free(others);
    strvec_free(&page.caveats);
    json_decref(page.sources);
    interner_free(&page.paths);
    frame_list_free(&page.frames);
    return ok;
}
