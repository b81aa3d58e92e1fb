#include "render/flame.h"

#include "base/escape.h"
#include "base/text.h"
#include "profile/calltree_filter.h"
#include "render/palette.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 64, FEWEST_FOLDED = 3, MOST_FOLDED_PERCENT = 5 };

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

char *flame_label(const Frame *frame)
{
    const char *const name = frame->name;
    if (name_is_address(name) && name[2 + strspn(name + 2, "0123456789abcdef")] == '\0') {
        const char *const digits = name + 2 + strspn(name + 2, "0");
        return mem_printf("0x%s", *digits ? digits : "0");
    }
    char *const title = frame_title(frame);
    char *const label = text_abbreviate_name(title, LABEL_WIDTH);
    free(title);
    return label;
}

static json_t *frame_json(const CallTree *tree, uint32_t id)
{
    const Frame *const frame = &tree->frames.items[id];
    char *const title = frame_title(frame);
    char *const label = flame_label(frame);
    json_t *const object = json_pack("{sI so so so sb}", "id", (json_int_t)id, "name",
                                     escape_json(title), "label", escape_json(label), "object",
                                     escape_json(*frame->object ? path_title(frame->object) : ""),
                                     "inlined", frame->kind == FRAME_INLINED);
    free(label);
    free(title);
    return object;
}

/* Writes the frames in use, and returns for each its place among them, plus 1. */
static uint32_t *write_frames(FILE *out, const CallTree *tree)
{
    uint32_t *const places = mem_alloc(tree->frames.count, sizeof *places);
    uint32_t count = 0;
    VEC_EACH (node, &tree->nodes) {
        if (places[node->frame])
            continue;
        fputs(count ? "," : "\"frames\":[", out);
        places[node->frame] = ++count;
        json_t *const frame = frame_json(tree, node->frame);
        escape_write_script(out, frame);
        json_decref(frame);
    }
    putc(']', out);
    return places;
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
static void write_nodes(FILE *out, const Palette *palette, const uint32_t *places)
{
    static const char *const columns[] = {"depth", "frame", "colour", "calls", "self", "base"};
    const CallTree *const tree = palette->tree;
    const size_t count = COUNT_OF(columns) - (tree->differential ? 0 : 1);
    for (size_t column = 0; column < count; column++) {
        fprintf(out, ",\n\"%s\":[", columns[column]);
        for (uint32_t i = 0; i < tree->nodes.count; i++) {
            const TreeNode *const node = &tree->nodes.items[i];
            const int64_t values[] = {
                node->depth, places[node->frame] - 1, palette_colour(palette, i), node->calls,
                node->self,  node->base_self,
            };
            fprintf(out, i ? ",%" PRId64 : "%" PRId64, values[column]);
        }
        putc(']', out);
    }
}

static void write_data(FILE *out, const CallTree *tree)
{
    Palette palette = palette_new(tree);
    fputs("<script type=\"application/json\">{", out);
    write_key(out, &palette);
    fprintf(out, ",\"outer\":%u,\n", flame_outer_frames(tree));
    uint32_t *const places = write_frames(out, tree);
    write_nodes(out, &palette, places);
    fputs("}</script>\n", out);
    free(places);
    palette_free(&palette);
}

void flame_write_data(FILE *out, const CallTree *tree, size_t most_nodes)
{
    if (tree->nodes.count <= most_nodes) {
        write_data(out, tree);
        return;
    }
    CallTree pruned = calltree_prune(tree, calltree_threshold(tree, most_nodes));
    write_data(out, &pruned);
    calltree_free(&pruned);
}

void flame_embed(FILE *out, const CallTree *tree, size_t most_nodes)
{
    fputs("<div class=\"flame\"><noscript>The flame graph needs JavaScript.</noscript>", out);
    flame_write_data(out, tree, most_nodes);
    fputs("</div>\n", out);
}
