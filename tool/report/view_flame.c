/* The flame view. The file holds a still picture, for <img> and viewers that run no script, and the
 * data with which web/svg.js replaces it by the interactive graph. */
#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "render/assets.h"
#include "render/flame.h"
#include "render/palette.h"
#include "report/views.h"

#include <stdlib.h>

enum { WIDTH = 1200, MARGIN = 16, TOP = 88, ROW = 20, GRAPH_WIDTH = WIDTH - 2 * MARGIN };
enum { TITLE_CHARACTERS = 120, NARROWEST_LABEL = 36, PADDING = 4, BASELINE = 14 };

static const double character_width = 6.8;

/* Writes the text and releases it. */
static void write_made(FILE *out, char *text)
{
    escape_write(out, ESCAPE_XML, text);
    free(text);
}

static void write_heading(FILE *out, const Report *report)
{
    const TreeNode *const root = &report->tree.nodes.items[TREE_ROOT];
    fprintf(out, "<text class=\"heading\" x=\"%d\" y=\"28\" font-size=\"16\" font-weight=\"600\">",
            MARGIN);
    write_made(out, text_shorten(report->title, TITLE_CHARACTERS));
    fprintf(out, "</text>\n<text class=\"heading\" x=\"%d\" y=\"50\">%s ", MARGIN,
            number_count((uint64_t)root->total).text);
    escape_write(out, ESCAPE_XML, report->tree.unit);
    if (report->base_title) {
        fprintf(out, ", %s against ", number_delta(root->total - root->base_total).text);
        write_made(out, text_shorten(report->base_title, TITLE_CHARACTERS));
    }
    fputs("</text>\n", out);
    for (size_t i = 0; i < report->caveats.count; i++) {
        fprintf(out, "<text class=\"heading\" x=\"%d\" y=\"%zu\">", MARGIN, 50 + (i + 1) * ROW);
        escape_write(out, ESCAPE_XML, report->caveats.items[i]);
        fputs("</text>\n", out);
    }
}

static void write_legend(FILE *out, const Palette *palette)
{
    double left = MARGIN;
    for (size_t i = 0; i < palette->legend_count; i++) {
        const LegendItem item = palette->legend[i];
        fprintf(out,
                "<rect x=\"%.0f\" y=\"65\" width=\"10\" height=\"10\" rx=\"2\" fill=\"%s\"/>"
                "<text class=\"key\" x=\"%.0f\" y=\"74\">",
                left, item.colour, left + 15);
        escape_write(out, ESCAPE_XML, item.label);
        fputs("</text>\n", out);
        left += 32 + character_width * (double)text_width(item.label);
    }
}

/* Italics mark an inlined frame too, where there is no room for the word. */
static void write_label(FILE *out, Frame frame, double left, unsigned top, double width)
{
    const size_t room = (size_t)((width - 2 * PADDING) / character_width);
    fprintf(out, "<text class=\"label\" x=\"%.1f\" y=\"%u\"%s>", left + PADDING, top + BASELINE,
            frame.kind == FRAME_INLINED ? " font-style=\"italic\"" : "");
    char *label = frame_label(&frame);
    if (frame.kind == FRAME_INLINED && text_width(label) > room) {
        free(label);
        frame.kind = FRAME_FUNCTION;
        label = frame_label(&frame);
    }
    write_made(out, text_clip_name(label, room));
    fputs("</text>\n", out);
    free(label);
}

static void write_box(FILE *out, const Palette *palette, uint32_t id, unsigned row, double left,
                      double width)
{
    const CallTree *const tree = palette->tree;
    const TreeNode *const node = &tree->nodes.items[id];
    const unsigned top = TOP + row * ROW;
    fprintf(out,
            "<rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"%s\"><title>",
            left, top, width > 2 ? width - 1 : 1, ROW - 1,
            palette->colours[palette_colour(palette, id)]);
    write_made(out, frame_label(calltree_frame_at(tree, id)));
    fprintf(out, ": %s</title></rect>\n", number_count((uint64_t)node->total).text);
    if (width > NARROWEST_LABEL)
        write_label(out, *calltree_frame_at(tree, id), left, top, width);
}

/* Draws the boxes that are wide enough to see, and returns the number of rows. */
static unsigned write_boxes(FILE *out, const Palette *palette)
{
    const CallTree *const tree = palette->tree;
    const Cost total = tree->nodes.items[TREE_ROOT].total;
    double *const lefts = mem_alloc(tree->nodes.count + 1, sizeof *lefts); /* by depth */
    const uint32_t outer = flame_outer_frames(tree), first = outer ? outer + 1 : TREE_ROOT;
    const unsigned raised = outer ? outer - 1 : 0;
    if (outer) {
        write_box(out, palette, TREE_ROOT, 0, MARGIN, GRAPH_WIDTH);
        fprintf(out, "<text class=\"key\" x=\"%d\" y=\"%d\">⋮ %u outer frames</text>\n",
                MARGIN + PADDING, TOP + ROW + BASELINE, outer);
    }
    unsigned rows = 2;
    for (uint32_t i = first; total > 0 && i < tree->nodes.items[first].end;) {
        const TreeNode *const node = &tree->nodes.items[i];
        const double width = GRAPH_WIDTH * (double)node->total / (double)total;
        const bool visible = width >= 1.5;
        if (visible) {
            const unsigned row = node->depth - raised;
            write_box(out, palette, i, row, MARGIN + lefts[node->depth], width);
            lefts[node->depth + 1] = lefts[node->depth];
            rows = row >= rows ? row + 1 : rows;
        }
        lefts[node->depth] += width;
        i = visible ? i + 1 : node->end;
    }
    free(lefts);
    return rows;
}

static void write_document(const Report *report, const CallTree *tree, FILE *out)
{
    Palette palette = palette_new(tree);
    Text text;
    const unsigned lowered = (unsigned)report->caveats.count * ROW;
    const unsigned height = lowered + TOP + write_boxes(text_open(&text), &palette) * ROW + MARGIN;
    char *const boxes = text_close(&text);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
            "viewBox=\"0 0 %d %u\">\n<title>",
            WIDTH, height, WIDTH, height);
    escape_write(out, ESCAPE_XML, report->title);
    fprintf(out,
            "</title>\n<style><![CDATA[\n%s%s]]></style>\n"
            "<g id=\"still\" font-family=\"sans-serif\" font-size=\"12\">\n"
            "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            asset_theme_css, asset_flame_css);
    write_heading(out, report);
    fprintf(out, "<g transform=\"translate(0 %u)\">\n", lowered);
    write_legend(out, &palette);
    fprintf(out, "%s</g>\n</g>\n", boxes);
    flame_write_data(out, tree, FLAME_NODES_SVG);
    fprintf(out, "<script><![CDATA[\n%s%s%s%s%s%s%s]]></script>\n</svg>\n", asset_common_js,
            asset_address_js, asset_frames_js, asset_search_js, asset_flame_tree_js, asset_flame_js,
            asset_svg_js);
    free(boxes);
    palette_free(&palette);
}

void view_flame(const Report *report, FILE *out)
{
    CallTree pruned = calltree_prune(&report->tree, report->least);
    write_document(report, &pruned, out);
    calltree_free(&pruned);
}
