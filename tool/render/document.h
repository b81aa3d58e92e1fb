/* Headings, sentences and tables, said once and set as text, Markdown or HTML. All strings go in
 * raw, and stay text. */
#ifndef IRGRIND_RENDER_DOCUMENT_H
#define IRGRIND_RENDER_DOCUMENT_H

#include "base/strvec.h"
#include "render/table.h"

typedef enum { MEDIUM_TEXT, MEDIUM_MARKDOWN, MEDIUM_HTML } Medium;

/* Start with the first three fields. */
typedef struct {
    FILE *out;
    Medium medium;
    Terminal terminal; /* a width of 0 keeps names whole in Markdown too */
    enum { AFTER_NOTHING, AFTER_LINE, AFTER_BLOCK } after;
} Prose;

/* Level 1 is the title. */
void prose_heading(Prose *prose, int level, Tone tone, const char *format, ...) PRINTF_LIKE(4, 5);

/* A sentence. Any further lines of it are a program's output, and are set as such. */
void prose_say(Prose *prose, Tone tone, const char *format, ...) PRINTF_LIKE(3, 4);

/* `label`, then the functions of a call path. Leaves out the middle of a long one. */
void prose_path(Prose *prose, const char *label, const Words *path);

/* Writes the table and releases it. */
void prose_table(Prose *prose, Table *table);

/* What comes between these two shows only on a click. In text, `title` is a plain heading. */
void prose_fold(Prose *prose, const char *title);
void prose_unfold(Prose *prose);

#endif
