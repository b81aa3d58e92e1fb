#include "render/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHADES = 5, LABEL_COLOUR = PALETTE_FAMILIES * SHADES, STEPS = 5 };
enum { OTHER_OBJECTS = PALETTE_FAMILIES - 1 };

/* A family of shades for each of the costliest objects; the last is for all the others. */
static const char *const object_colours[] = {
    "#ffb066", "#ff9c63", "#ffc56e", "#fb8a6a", "#ffd67f", /* orange */
    "#8ec5f5", "#7db8f0", "#a2d1f7", "#93b4f2", "#86d0ee", /* blue */
    "#92d8a5", "#7ccf9b", "#abe0a6", "#86d6b8", "#bce39a", /* green */
    "#c7b0f5", "#b9a0f0", "#d5c0f7", "#ceaaee", "#bdb6f7", /* violet */
    "#f7a8c9", "#f397bd", "#f9bbd4", "#f0a3d6", "#f9b0bb", /* pink */
    "#d6c9ab", "#cdbf9f", "#dfd4b9", "#d3c4b2", "#d9d0a8", /* sand */
    "#c6ccd6",
};

/* From the largest fall to the largest rise. Blue and red stay apart for the colour-blind. */
static const char *const change_colours[2 * STEPS + 1] = {
    "#5aa2f0", "#77b3f2", "#93c2f3", "#adcef1", "#c1d6ec", "#d5d8de",
    "#ebcdca", "#f3b9b2", "#f7a298", "#f9897d", "#f96f62",
};

typedef struct {
    const char *path;
    Cost cost;
    unsigned rank;
} ObjectCost;

static Cost change_of(const TreeNode *node)
{
    return node->total - node->base_total;
}

static void colour_changes(Palette *palette)
{
    palette->colours = change_colours;
    palette->colour_count = COUNT_OF(change_colours);
    VEC_EACH (node, &palette->tree->nodes)
        if (llabs(change_of(node)) > palette->largest_change)
            palette->largest_change = llabs(change_of(node));
    palette->legend[0] = (LegendItem){"shrank", change_colours[0]};
    palette->legend[1] = (LegendItem){"unchanged", change_colours[STEPS]};
    palette->legend[2] = (LegendItem){"grew", change_colours[2 * STEPS]};
    palette->legend_count = 3;
}

/* Ranks the objects by self cost, as far as there are families, and fills the legend. */
static void rank_objects(Palette *palette, ObjectCost *objects, size_t count)
{
    const Cost negligible = palette->tree->nodes.items[TREE_ROOT].total / 2000;
    for (unsigned rank = 0; rank < PALETTE_FAMILIES; rank++) {
        ObjectCost *best = NULL;
        for (size_t i = 0; i < count; i++)
            if (objects[i].rank >= rank && objects[i].cost > (best ? best->cost : 0))
                best = &objects[i];
        if (!best)
            return;
        if (best->cost <= negligible || rank == OTHER_OBJECTS) {
            palette->legend[palette->legend_count++] =
                (LegendItem){"others", object_colours[OTHER_OBJECTS * SHADES]};
            return;
        }
        best->rank = rank;
        palette->legend[palette->legend_count++] =
            (LegendItem){path_title(best->path), object_colours[rank * SHADES]};
    }
}

static void colour_objects(Palette *palette)
{
    const CallTree *const tree = palette->tree;
    Interner paths = {0};
    uint32_t *const object_of = mem_alloc(tree->frames.count, sizeof *object_of);
    ObjectCost *const objects = mem_alloc(tree->frames.count, sizeof *objects);
    for (size_t i = 0; i < tree->frames.count; i++) {
        const char *const path = tree->frames.items[i].object;
        object_of[i] = intern_number(&paths, path);
        objects[object_of[i]] = (ObjectCost){path, 0, OTHER_OBJECTS};
    }
    VEC_EACH (node, &tree->nodes)
        if (tree->frames.items[node->frame].kind <= FRAME_SCOPE)
            objects[object_of[node->frame]].cost += node->self;
    rank_objects(palette, objects, paths.strings.count);

    palette->colours = object_colours;
    palette->colour_count = COUNT_OF(object_colours);
    palette->frame_colours = mem_alloc(tree->frames.count, 1);
    for (size_t i = 0; i < tree->frames.count; i++) {
        const Frame *const frame = &tree->frames.items[i];
        const uint64_t shade = hash_bytes(frame->name, strlen(frame->name)) % SHADES;
        palette->frame_colours[i] = frame->kind > FRAME_SCOPE
                                        ? LABEL_COLOUR
                                        : (uint8_t)(objects[object_of[i]].rank * SHADES + shade);
    }
    free(objects);
    free(object_of);
    interner_free(&paths);
}

Palette palette_new(const CallTree *tree)
{
    Palette palette = {.tree = tree};
    (tree->differential ? colour_changes : colour_objects)(&palette);
    return palette;
}

unsigned palette_colour(const Palette *palette, uint32_t node)
{
    const TreeNode *const item = &palette->tree->nodes.items[node];
    if (!palette->tree->differential)
        return palette->frame_colours[item->frame];
    const Cost change = change_of(item);
    if (change == 0)
        return STEPS;
    const double size = (double)llabs(change) / (double)palette->largest_change;
    const unsigned step = (unsigned)ceil(STEPS * sqrt(size));
    return change > 0 ? STEPS + step : STEPS - step;
}

void palette_free(Palette *palette)
{
    free(palette->frame_colours);
}
