/* The lines and instructions that explain a regression. */
#ifndef IRGRIND_GATE_FORMATS_EXPLANATION_H
#define IRGRIND_GATE_FORMATS_EXPLANATION_H

#include "gate/growth.h"
#include "render/document.h"

/* A table of lines for each function. A page also gets its blocks, folded; another format gets them
 * if it is `verbose`, and then all lines. */
void explanation_write(Document *document, const Growth *growth, bool verbose);

/* The same functions as a new array, with `limit` lines and blocks each, or all for 0. */
json_t *explanation_json(const Growth *growth, size_t limit);

#endif
