/* The code that a page shows for its costliest functions: lines, calls, blocks and source text. */
#ifndef IRGRIND_REPORT_SOURCE_EXCERPTS_H
#define IRGRIND_REPORT_SOURCE_EXCERPTS_H

#include "report/callgraph.h"

/* The number by which a page refers to a path: its place in `paths`. */
uint32_t path_number(Interner *paths, const char *path);

/* A new object: Excerpts in web/functions.js. It reads the source files, unless the options say not
 * to. */
json_t *excerpts_json(const Report *report, const CallGraph *graph, Interner *paths);

#endif
