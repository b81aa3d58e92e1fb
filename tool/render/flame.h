/* What the flame graphs of pages and of SVG files share. */
#ifndef IRGRIND_RENDER_FLAME_H
#define IRGRIND_RENDER_FLAME_H

#include "render/frame_list.h"

/* How many nodes a file keeps for zooming. */
enum { FLAME_NODES_SVG = 50000, FLAME_NODES_PAGE = 200000 };

/* How many each of so many graphs keeps, so that their page still opens. */
size_t flame_share_nodes(size_t graphs);

/* Writes an interactive graph into a page, which may hold any number. Beyond the `most_nodes`
 * costliest, nodes are merged into "(smaller calls)". The caller says if it is an estimate. */
void flame_embed(FILE *out, const CallTree *tree, size_t most_nodes);

/* Writes only the script element with the data: SoleGraph in web/flame.js. */
void flame_write_data(FILE *out, const CallTree *tree, size_t most_nodes);

/* Writes only the nodes, whose frames are added to `frames`: FlameData in web/flame_tree.js. */
void flame_write_graph(FILE *out, const CallTree *tree, size_t most_nodes, FrameList *frames);

/* Start-up code is a pile of frames that are all about as wide as the root. This is how many of
 * them a graph folds away: the nodes from 1 on, with their other callees. It may be 0. */
uint32_t flame_outer_frames(const CallTree *tree);

#endif
