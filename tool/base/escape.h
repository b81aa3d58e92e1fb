/* Users' text, made safe for each place it is shown. Any bytes may come in. Everywhere, a byte that
 * is not UTF-8, a control character or a reordering mark comes out as the visible text \xNN. */
#ifndef IRGRIND_BASE_ESCAPE_H
#define IRGRIND_BASE_ESCAPE_H

#include <jansson.h>
#include <stdio.h>

typedef enum {
    ESCAPE_TERMINAL,
    ESCAPE_MARKDOWN,      /* prose or a table cell: no markup, link, @mention or #reference */
    ESCAPE_MARKDOWN_CODE, /* the same, set as code; writes its own delimiters */
    ESCAPE_XML,           /* element content or a quoted attribute, in XML or HTML */
    ESCAPE_TSV,           /* a whole cell; a ' goes before what a spreadsheet would evaluate */
    ESCAPE_FOLDED,        /* one frame of a folded stack: ; becomes : */
} Escape;

/* Writes `text`, escaped. */
void escape_write(FILE *out, Escape style, const char *text);

/* The same for a message or a program's output, in ESCAPE_TERMINAL or ESCAPE_XML. Tabs and line
 * ends stay, and each line but the first is indented by `indent` spaces. */
void escape_write_lines(FILE *out, Escape style, const char *text, int indent);

/* What escape_write gives, as a new string to be released with free(). */
char *escape_copy(Escape style, const char *text);

/* A new JSON string. Only invalid UTF-8 is rewritten, as JSON can carry the rest. Never NULL. */
json_t *escape_json(const char *text);

/* Writes compact JSON that is also safe inside an XML or HTML <script> element. */
void escape_write_script(FILE *out, const json_t *value);

#endif
