/* The frames that a file's data refers to by number. Each is written once, however many trees
 * have it. */
#ifndef IRGRIND_RENDER_FRAME_LIST_H
#define IRGRIND_RENDER_FRAME_LIST_H

#include "profile/calltree.h"

#include <stdio.h>

typedef struct {
    CallTree tree; /* only its frames are used */
} FrameList;

/* A list of the root's frame alone, for frame_list_free. */
FrameList frame_list_new(void);
void frame_list_free(FrameList *list);

/* The number of a frame of any tree, which is added if the list has none like it. */
uint32_t frame_list_number(FrameList *list, const Frame *frame);

/* Writes an array of ListedFrame, which web/frames.js describes. Unless `paths` is NULL, each has
 * the numbers there of its object and file. */
void frame_list_write(FILE *out, const FrameList *list, Interner *paths);

/* A frame's title, cut to what a box could show; for free(). */
char *frame_label(const Frame *frame);

#endif
