/* Headings, sentences and tables, written once and set in any format. All strings go in raw, and
 * stay text. */
#ifndef IRGRIND_RENDER_DOCUMENT_H
#define IRGRIND_RENDER_DOCUMENT_H

#include "base/strvec.h"
#include "render/table.h"

/* TSV and JSON hold one table and nothing else. */
typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_HTML, FORMAT_TSV, FORMAT_JSON } Format;

/* The names of the formats, in that order. */
#define FORMAT_NAMES "text|markdown|html|tsv|json"

/* Start with the first three fields, and zero the rest. */
typedef struct {
    FILE *out;
    Format format;
    Terminal terminal; /* a width of 0 keeps names whole in Markdown too */

    /* Optional: what goes under a table's row as text, and what a row gains as JSON. */
    TableRowHook *after_row;
    void (*extend_row)(void *context, size_t row, json_t *object);
    void *context;

    enum { AFTER_NOTHING, AFTER_LINE, AFTER_BLOCK } after;
    size_t rows_written; /* of the table that is under way */
} Document;

/* Whether people read the format, so that short paths and fewer columns suit it. */
static inline bool document_is_readable(const Document *document)
{
    return document->format < FORMAT_TSV;
}

/* Level 1 is the title. */
void document_heading(Document *document, int level, Tone tone, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* A sentence, whose `spans` a page sets as code. Any further lines of it are a program's output,
 * and are set as such. */
void document_sentence(Document *document, Tone tone, const char *format, ...) PRINTF_LIKE(3, 4);

/* `label`, then the functions of a call path. Leaves out the middle of a long one. */
void document_path(Document *document, const char *label, const StrVec *path);

/* What stands above a document's only table: what it is of, its `total` with the unit, and what a
 * reader must not miss. In text these are `#` lines, as in perf's reports. */
void document_preamble(Document *document, const char *subject, const char *total,
                       const StrVec *caveats);

/* The same for JSON: opens an object with the members of `members`, which it releases. The table
 * becomes its last member, `rows`, and closes it. */
void document_json_preamble(Document *document, json_t *members);

/* Writes the rows that `table` has so far and drops them, to bound the memory of a long table. */
void document_rows(Document *document, Table *table);

/* Writes the table, or what is left of it, and releases it. */
void document_table(Document *document, Table *table);

/* What comes between these two shows only on a click. In text, `title` is a plain heading. */
void document_fold(Document *document, const char *title);
void document_unfold(Document *document);

#endif
