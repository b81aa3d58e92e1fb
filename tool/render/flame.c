#include "render/flame.h"

#include "base/escape.h"
#include "profile/calltree_filter.h"
#include "render/palette.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_FOLDED = 3, MOST_FOLDED_PERCENT = 5, FEWEST_NODES = 200 };

/* Without a base, this is the self cost of the nodes. */
static double change_among(const TreeNode *first, const TreeNode *end)
{
    double sum = 0;
    for (const TreeNode *node = first; node < end; node++)
        sum += fabs((double)(node->self - node->base_self));
    return sum;
}

uint32_t flame_outer_frames(const CallTree *tree)
{
    const TreeNode *const nodes = tree->nodes.items;
    const Cost least_weight = node_weight(nodes) - node_weight(nodes) / 100 * MOST_FOLDED_PERCENT;
    double allowance = change_among(nodes, nodes + nodes->end) * MOST_FOLDED_PERCENT / 100;
    uint32_t shown = TREE_ROOT;
    for (; shown + 1 < nodes[shown].end; shown++) {
        const TreeNode *const node = &nodes[shown], *const child = node + 1;
        allowance -=
            change_among(node, child) + change_among(nodes + child->end, nodes + node->end);
        /* A leaf alone would say nothing of how it was reached. */
        if (allowance < 0 || node_weight(child) < least_weight || child->end == shown + 2)
            break;
    }
    return shown > FEWEST_FOLDED ? shown - 1 : 0;
}

static void write_key(FILE *out, const Palette *palette)
{
    json_t *const colours = json_array(), *const legend = json_array();
    for (size_t i = 0; i < palette->colour_count; i++)
        json_array_append_new(colours, json_string(palette->colours[i]));
    for (size_t i = 0; i < palette->legend_count; i++)
        json_array_append_new(legend,
                              json_pack("{so ss}", "label", escape_json(palette->legend[i].label),
                                        "colour", palette->legend[i].colour));
    json_t *const key = json_pack("{so so so}", "unit", escape_json(palette->tree->unit), "palette",
                                  colours, "legend", legend);
    fputs("\"key\":", out);
    escape_write_script(out, key);
    json_decref(key);
}

/* A million numbers are printed directly, not built as JSON values first. */
static void write_nodes(FILE *out, const Palette *palette, FrameList *frames)
{
    static const char *const columns[] = {"depth", "frame", "colour", "calls", "self", "base"};
    const CallTree *const tree = palette->tree;
    uint32_t *const numbers = mem_alloc(tree->frames.count, sizeof *numbers);
    VEC_EACH (node, &tree->nodes)
        if (!numbers[node->frame])
            numbers[node->frame] = frame_list_number(frames, &tree->frames.items[node->frame]);
    const size_t count = COUNT_OF(columns) - (tree->differential ? 0 : 1);
    for (size_t column = 0; column < count; column++) {
        fprintf(out, ",\n\"%s\":[", columns[column]);
        for (uint32_t i = 0; i < tree->nodes.count; i++) {
            const TreeNode *const node = &tree->nodes.items[i];
            const int64_t values[] = {
                node->depth, numbers[node->frame], palette_colour(palette, i),
                node->calls, node->self,           node->base_self,
            };
            fprintf(out, i ? ",%" PRId64 : "%" PRId64, values[column]);
        }
        putc(']', out);
    }
    free(numbers);
}

static void write_graph(FILE *out, const CallTree *tree, FrameList *frames)
{
    Palette palette = palette_new(tree);
    putc('{', out);
    write_key(out, &palette);
    fprintf(out, ",\"outer\":%u", flame_outer_frames(tree));
    write_nodes(out, &palette, frames);
    putc('}', out);
    palette_free(&palette);
}

void flame_write_graph(FILE *out, const CallTree *tree, size_t most_nodes, FrameList *frames)
{
    if (tree->nodes.count <= most_nodes) {
        write_graph(out, tree, frames);
        return;
    }
    CallTree pruned = calltree_prune(tree, calltree_threshold(tree, most_nodes));
    write_graph(out, &pruned, frames);
    calltree_free(&pruned);
}

size_t flame_share_nodes(size_t graphs)
{
    return MIN(MAX(FLAME_NODES_PAGE / graphs, FEWEST_NODES), FLAME_NODES_SVG);
}

void flame_write_data(FILE *out, const CallTree *tree, size_t most_nodes)
{
    FrameList frames = frame_list_new();
    fputs("<script type=\"application/json\">{\"graph\":", out);
    flame_write_graph(out, tree, most_nodes, &frames);
    fputs(",\n\"frames\":", out);
    frame_list_write(out, &frames, NULL);
    fputs("}</script>\n", out);
    frame_list_free(&frames);
}

void flame_embed(FILE *out, const CallTree *tree, size_t most_nodes)
{
    fputs("<div class=\"flame\"><noscript>The flame graph needs JavaScript.</noscript>", out);
    flame_write_data(out, tree, most_nodes);
    fputs("</div>\n", out);
}
