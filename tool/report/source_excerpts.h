/* The code that a page shows for its costliest functions: lines, calls, blocks and source text. */
#ifndef IRGRIND_REPORT_SOURCE_EXCERPTS_H
#define IRGRIND_REPORT_SOURCE_EXCERPTS_H

#include "render/frame_list.h"
#include "report/callgraph.h"

/* A new object: Excerpts in web/source.js. It reads the source files, unless the options say not
 * to. A function is given by its number in `list`, and a path by its number in `paths`. */
json_t *excerpts_json(const Report *report, const CallGraph *graph, FrameList *list,
                      Interner *paths);

#endif
