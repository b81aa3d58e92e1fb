/* The frame of a self-contained HTML page: head, themes, styles and scripts. Between page_begin and
 * page_end, write <section> elements with an <h2>, paragraphs, table_write_html and flame_embed.
 * web/page.css also styles <code>, <details> and the classes caveat, good, warn, bad and dim. */
#ifndef IRGRIND_RENDER_PAGE_H
#define IRGRIND_RENDER_PAGE_H

#include "render/table.h"

/* One figure of a page's summary. */
typedef struct {
    const char *label;
    const char *value;
    Tone tone;
} PageFigure;

/* All strings are raw text, which these escape. */
void page_begin(FILE *out, const char *title);
void page_figures(FILE *out, const PageFigure *figures, size_t count);
void page_end(FILE *out);

#endif
