#include "render/document.h"

#include "base/escape.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MARKDOWN_NAME_WIDTH = 120, STEP_WIDTH = 60, PATH_HEAD = 3, PATH_TAIL = 6 };

static const Escape escapes[] = {[FORMAT_TEXT] = ESCAPE_TERMINAL,
                                 [FORMAT_MARKDOWN] = ESCAPE_MARKDOWN,
                                 [FORMAT_HTML] = ESCAPE_XML};

/* In text, a heading and the sentences under it stand together. */
static void separate(Document *document, bool is_line)
{
    const bool joins = document->format == FORMAT_TEXT && is_line && document->after == AFTER_LINE;
    if (document->after != AFTER_NOTHING && document->format != FORMAT_HTML && !joins)
        putc('\n', document->out);
    document->after = is_line ? AFTER_LINE : AFTER_BLOCK;
}

static void write_line(const Document *document, const char *tag, Tone tone, const char *text)
{
    const bool is_html = document->format == FORMAT_HTML;
    if (is_html)
        fprintf(document->out, "<%s class=\"%s\">", tag, tone_class(tone));
    else if (document->format == FORMAT_TEXT)
        fputs(tone_begin(document->terminal, tone), document->out);
    escape_write(document->out, escapes[document->format], text);
    if (is_html)
        fprintf(document->out, "</%s>", tag);
    else if (document->format == FORMAT_TEXT)
        fputs(tone_end(document->terminal, tone), document->out);
    putc('\n', document->out);
}

void document_heading(Document *document, int level, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const text = mem_vprintf(format, arguments);
    va_end(arguments);
    separate(document, false);
    if (document->format == FORMAT_MARKDOWN) /* a comment's title is not the page's */
        fprintf(document->out, "%.*s ", level + 1, "######");
    write_line(document, (char[]){'h', (char)('0' + level), '\0'}, tone, text);
    document->after = AFTER_LINE;
    free(text);
}

/* Markdown gets HTML here, since no output can close a <pre> as it could a fence. */
static void write_quoted(const Document *document, const char *lines)
{
    const bool is_text = document->format == FORMAT_TEXT;
    fputs(is_text ? "    " : "\n<pre>", document->out);
    escape_write_lines(document->out, is_text ? ESCAPE_TERMINAL : ESCAPE_XML, lines,
                       is_text ? 4 : 0);
    fputs(is_text ? "\n" : "</pre>\n", document->out);
}

void document_sentence(Document *document, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const text = mem_vprintf(format, arguments);
    va_end(arguments);
    char *rest = text;
    separate(document, true);
    write_line(document, "p", tone, strsep(&rest, "\n"));
    if (rest)
        write_quoted(document, rest);
    free(text);
}

static void write_step(const Document *document, const char *name)
{
    const bool is_html = document->format == FORMAT_HTML;
    char *const step = text_shorten_name(name, document->terminal.width ? STEP_WIDTH : SIZE_MAX);
    fputs(is_html ? "<code>" : "", document->out);
    escape_write(document->out,
                 document->format == FORMAT_MARKDOWN ? ESCAPE_MARKDOWN_CODE
                                                     : escapes[document->format],
                 step);
    fputs(is_html ? "</code>" : "", document->out);
    free(step);
}

void document_path(Document *document, const char *label, const StrVec *path)
{
    const bool is_html = document->format == FORMAT_HTML;
    const bool is_cut = document->terminal.width && path->count > PATH_HEAD + 1 + PATH_TAIL;
    separate(document, true);
    fputs(is_html ? "<p>" : "", document->out);
    escape_write(document->out, escapes[document->format], label);
    for (size_t i = 0; i < path->count; i++) {
        fputs(i ? " → " : " ", document->out);
        if (is_cut && i == PATH_HEAD) {
            fputs("… → ", document->out);
            i = path->count - PATH_TAIL;
        }
        write_step(document, path->items[i]);
    }
    fputs(is_html ? "</p>\n" : "\n", document->out);
}

void document_table(Document *document, Table *table)
{
    separate(document, false);
    if (document->format == FORMAT_TEXT)
        table_write_text(table, document->out, document->terminal);
    else if (document->format == FORMAT_MARKDOWN)
        table_write_markdown(table, document->out,
                             document->terminal.width ? MARKDOWN_NAME_WIDTH : 0);
    else
        table_write_html(table, document->out);
    table_free(table);
}

void document_fold(Document *document, const char *title)
{
    if (document->format == FORMAT_TEXT) {
        document_heading(document, 2, TONE_STRONG, "%s", title);
        return;
    }
    separate(document, false);
    fputs("<details><summary>", document->out);
    escape_write(document->out, ESCAPE_XML, title);
    fputs("</summary>\n", document->out);
}

void document_unfold(Document *document)
{
    if (document->format == FORMAT_TEXT)
        return;
    separate(document, false);
    fputs("</details>\n", document->out);
}
