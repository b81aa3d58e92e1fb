#include "render/document.h"

#include "base/escape.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_WIDTH = 60, PATH_HEAD = 3, PATH_TAIL = 6 };

static const Escape escapes[] = {[FORMAT_TEXT] = ESCAPE_TERMINAL,
                                 [FORMAT_MARKDOWN] = ESCAPE_MARKDOWN,
                                 [FORMAT_HTML] = ESCAPE_XML};

/* In text, a heading and the sentences under it stand together. */
static void separate(Document *document, bool is_line)
{
    const bool joins = document->format == FORMAT_TEXT && is_line && document->after == AFTER_LINE;
    if (document->after != AFTER_NOTHING && document->format < FORMAT_HTML && !joins)
        putc('\n', document->out);
    document->after = is_line ? AFTER_LINE : AFTER_BLOCK;
}

/* The backtick that closes a span which opens at `at`, or NULL. A span stands as a word does, so
 * that backticks within a user's name stay. */
static char *span_end(const char *text, char *at)
{
    char *const end = at == text || strchr(" (", at[-1]) ? strchr(at + 1, '`') : NULL;
    return end && end > at + 1 && strchr(" .,:;)", end[1]) ? end : NULL;
}

/* Sets what a sentence has between backticks as code. */
static void write_html_prose(FILE *out, const char *sentence)
{
    char *const text = mem_strdup(sentence);
    const char *rest = text;
    for (char *at = text; (at = strchr(at, '`')); at++) {
        char *const end = span_end(text, at);
        if (!end)
            continue;
        *at = *end = '\0';
        escape_write(out, ESCAPE_XML, rest);
        fputs("<code>", out);
        escape_write(out, ESCAPE_XML, at + 1);
        fputs("</code>", out);
        rest = end + 1;
        at = end;
    }
    escape_write(out, ESCAPE_XML, rest);
    free(text);
}

static void write_line(const Document *document, const char *tag, Tone tone, const char *text)
{
    const bool is_html = document->format == FORMAT_HTML;
    if (is_html)
        fprintf(document->out, "<%s class=\"%s\">", tag, tone_class(tone));
    else if (document->format == FORMAT_TEXT)
        fputs(tone_begin(document->terminal, tone), document->out);
    if (is_html && strcmp(tag, "p") == 0)
        write_html_prose(document->out, text);
    else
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
    if (document->format == FORMAT_HTML) {
        fputs("<code>", document->out);
        name_write_html(document->out, name);
        fputs("</code>", document->out);
        return;
    }
    char *const step = text_shorten_name(name, document->terminal.width ? STEP_WIDTH : SIZE_MAX);
    escape_write(document->out,
                 document->format == FORMAT_MARKDOWN ? ESCAPE_MARKDOWN_CODE : ESCAPE_TERMINAL,
                 step);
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

/* Writes `# ` lines, broken at spaces to fit the terminal. */
static void write_comment(Document *document, Tone tone, const char *sentence)
{
    const Terminal terminal = document->terminal;
    separate(document, true);
    char *const text = escape_copy(ESCAPE_TERMINAL, sentence);
    const size_t room = terminal.width > 2 ? terminal.width - 2 : SIZE_MAX;
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, " ");
        for (size_t next; line[length]; length = next) {
            next = length + 1 + strcspn(line + length + 1, " ");
            if (next > room)
                break;
        }
        fprintf(document->out, "%s# %.*s%s\n", tone_begin(terminal, tone), (int)length, line,
                tone_end(terminal, tone));
        line += length + strspn(line + length, " ");
    }
    free(text);
}

void document_preamble(Document *document, const char *subject, const char *total,
                       const StrVec *caveats)
{
    if (document->format == FORMAT_TEXT) {
        const size_t width = document->terminal.width;
        char *const title = text_shorten(subject, width > 2 ? width - 2 : SIZE_MAX);
        char *const sum = mem_printf("Total: %s", total);
        write_comment(document, TONE_DIM, title);
        write_comment(document, TONE_DIM, sum);
        VEC_EACH (caveat, caveats)
            write_comment(document, TONE_WARN, *caveat);
        free(sum);
        free(title);
    } else if (document->format == FORMAT_MARKDOWN) {
        escape_write(document->out, ESCAPE_MARKDOWN_CODE, subject);
        document_sentence(document, TONE_PLAIN, ": %s", total);
        VEC_EACH (caveat, caveats) {
            fputs("\n> ", document->out);
            write_line(document, "p", TONE_WARN, *caveat);
        }
    }
}

void document_json_preamble(Document *document, json_t *members)
{
    putc('{', document->out);
    json_dumpf(members, document->out, JSON_COMPACT | JSON_EMBED);
    fputs(",\"rows\":[", document->out);
    json_decref(members);
}

static void write_json_rows(const Document *document, const Table *table)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        json_t *const object = table_row_json(table, row);
        if (document->extend_row)
            document->extend_row(document->context, row, object);
        fputs(document->rows_written + row ? ",\n" : "\n", document->out);
        json_dumpf(object, document->out, JSON_COMPACT | JSON_REAL_PRECISION(10));
        json_decref(object);
    }
}

void document_rows(Document *document, Table *table)
{
    FILE *const out = document->out;
    if (!document->rows_written)
        separate(document, false);
    if (document->format == FORMAT_TEXT)
        table_write_text(table, out, document->terminal, document->after_row, document->context);
    else if (document->format == FORMAT_MARKDOWN)
        table_write_markdown(table, out, document->terminal.width != 0);
    else if (document->format == FORMAT_HTML)
        table_write_html(table, out);
    else if (document->format == FORMAT_TSV)
        table_write_tsv(table, out);
    else
        write_json_rows(document, table);
    document->rows_written += table_rows(table);
    table_next_batch(table);
}

void document_table(Document *document, Table *table)
{
    if (table_rows(table) || !document->rows_written)
        document_rows(document, table);
    if (document->format == FORMAT_JSON)
        fputs("\n]}\n", document->out);
    document->rows_written = 0;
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
