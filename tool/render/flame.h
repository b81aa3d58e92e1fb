/* What the flame graphs of pages and of SVG files share. */
#ifndef IRGRIND_RENDER_FLAME_H
#define IRGRIND_RENDER_FLAME_H

#include "profile/calltree.h"

#include <stdio.h>

/* How many nodes a file keeps for zooming. */
enum { FLAME_NODES_SVG = 50000, FLAME_NODES_PAGE = 200000 };

/* Writes an interactive graph into a page, which may hold any number. Beyond the `most_nodes`
 * costliest, nodes are merged into "(smaller calls)". The caller says if it is an estimate. */
void flame_embed(FILE *out, const CallTree *tree, size_t most_nodes);

/* Writes only the script element with the data, which web/flame.js describes. */
void flame_write_data(FILE *out, const CallTree *tree, size_t most_nodes);

/* Start-up code is a pile of frames that are all about as wide as the root. This is how many of
 * them a graph folds away: the nodes from 1 on, with their other callees. It may be 0. */
uint32_t flame_outer_frames(const CallTree *tree);

/* A frame's title, cut to what a box could show; for free(). */
char *flame_label(const Frame *frame);

#endif
