/* The colours of a flame graph: by shared object, or by change where it is differential. */
#ifndef IRGRIND_RENDER_PALETTE_H
#define IRGRIND_RENDER_PALETTE_H

#include "profile/calltree.h"

enum { PALETTE_FAMILIES = 6 };

typedef struct {
    const char *label;
    const char *colour;
} LegendItem;

typedef struct {
    const CallTree *tree;
    const char *const *colours; /* CSS colours, all light enough for dark text */
    size_t colour_count;
    LegendItem legend[PALETTE_FAMILIES];
    size_t legend_count;

    uint8_t *frame_colours;
    Cost largest_change;
} Palette;

/* The palette for a finished tree, which must outlive it. */
Palette palette_new(const CallTree *tree);

/* The index in `colours` for a node. */
unsigned palette_colour(const Palette *palette, uint32_t node);

/* Releases what the palette holds. */
void palette_free(Palette *palette);

#endif
