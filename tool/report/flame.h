/* Flame graphs for pages. For a differential one:
 *
 *     stacks_of_calls(&before, base, (StackOptions){0}, error);     stacks.h
 *     stacks_of_calls(&after, candidate, (StackOptions){0}, error);
 *     CallTree both = calltree_compare(&before, &after, renames);   reshape.h
 *     flame_embed(out, &both, FLAME_NODES_SMALL);                   between page_begin and page_end
 */
#ifndef IRGRIND_REPORT_FLAME_H
#define IRGRIND_REPORT_FLAME_H

#include "report/calltree.h"

#include <stdio.h>

/* How many nodes a graph keeps for zooming: among many on a page, in an SVG, and alone. */
enum { FLAME_NODES_SMALL = 10000, FLAME_NODES_SVG = 50000, FLAME_NODES_PAGE = 200000 };

/* Writes an interactive graph into a page, which may hold any number. Beyond the `most_nodes`
 * costliest, nodes are merged into "(smaller calls)". The caller says if it is an estimate. */
void flame_embed(FILE *out, const CallTree *tree, size_t most_nodes);

/* Writes only the script element with the data, which web/flame.js describes. */
void flame_write_data(FILE *out, const CallTree *tree, size_t most_nodes);

/* A frame's title, cut to what a box could show; for free(). */
char *flame_label(const Frame *frame);

#endif
