/* Headings, sentences and tables, said once and set as text, Markdown or HTML. All strings go in
 * raw, and stay text. */
#ifndef IRGRIND_RENDER_DOCUMENT_H
#define IRGRIND_RENDER_DOCUMENT_H

#include "base/strvec.h"
#include "render/table.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_HTML } Format;

/* Start with the first three fields. */
typedef struct {
    FILE *out;
    Format format;
    Terminal terminal; /* a width of 0 keeps names whole in Markdown too */
    enum { AFTER_NOTHING, AFTER_LINE, AFTER_BLOCK } after;
} Document;

/* Level 1 is the title. */
void document_heading(Document *document, int level, Tone tone, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* A sentence. Any further lines of it are a program's output, and are set as such. */
void document_sentence(Document *document, Tone tone, const char *format, ...) PRINTF_LIKE(3, 4);

/* `label`, then the functions of a call path. Leaves out the middle of a long one. */
void document_path(Document *document, const char *label, const StrVec *path);

/* Writes the table and releases it. */
void document_table(Document *document, Table *table);

/* What comes between these two shows only on a click. In text, `title` is a plain heading. */
void document_fold(Document *document, const char *title);
void document_unfold(Document *document);

#endif
