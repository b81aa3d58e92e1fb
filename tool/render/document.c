#include "render/document.h"

#include "base/escape.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MARKDOWN_NAME_WIDTH = 120, STEP_WIDTH = 60, PATH_HEAD = 3, PATH_TAIL = 6 };

static const Escape escapes[] = {[MEDIUM_TEXT] = ESCAPE_TERMINAL,
                                 [MEDIUM_MARKDOWN] = ESCAPE_MARKDOWN,
                                 [MEDIUM_HTML] = ESCAPE_XML};

/* In text, a heading and the sentences under it stand together. */
static void separate(Prose *prose, bool is_line)
{
    const bool joins = prose->medium == MEDIUM_TEXT && is_line && prose->after == AFTER_LINE;
    if (prose->after != AFTER_NOTHING && prose->medium != MEDIUM_HTML && !joins)
        putc('\n', prose->out);
    prose->after = is_line ? AFTER_LINE : AFTER_BLOCK;
}

static char *formatted(const char *format, va_list arguments)
{
    Text text;
    vfprintf(text_open(&text), format, arguments);
    return text_close(&text);
}

static void write_line(const Prose *prose, const char *tag, Tone tone, const char *text)
{
    const bool is_html = prose->medium == MEDIUM_HTML;
    if (is_html)
        fprintf(prose->out, "<%s class=\"%s\">", tag, tone_class(tone));
    else if (prose->medium == MEDIUM_TEXT)
        fputs(tone_begin(prose->terminal, tone), prose->out);
    escape_write(prose->out, escapes[prose->medium], text);
    if (is_html)
        fprintf(prose->out, "</%s>", tag);
    else if (prose->medium == MEDIUM_TEXT)
        fputs(tone_end(prose->terminal, tone), prose->out);
    putc('\n', prose->out);
}

void prose_heading(Prose *prose, int level, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const text = formatted(format, arguments);
    va_end(arguments);
    separate(prose, false);
    if (prose->medium == MEDIUM_MARKDOWN) /* a comment's title is not the page's */
        fprintf(prose->out, "%.*s ", level + 1, "######");
    write_line(prose, (char[]){'h', (char)('0' + level), '\0'}, tone, text);
    prose->after = AFTER_LINE;
    free(text);
}

/* Markdown gets HTML here, since no output can close a <pre> as it could a fence. */
static void write_quoted(const Prose *prose, const char *lines)
{
    const bool is_text = prose->medium == MEDIUM_TEXT;
    fputs(is_text ? "    " : "\n<pre>", prose->out);
    escape_write_lines(prose->out, is_text ? ESCAPE_TERMINAL : ESCAPE_XML, lines, is_text ? 4 : 0);
    fputs(is_text ? "\n" : "</pre>\n", prose->out);
}

void prose_say(Prose *prose, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const text = formatted(format, arguments);
    va_end(arguments);
    char *rest = text;
    separate(prose, true);
    write_line(prose, "p", tone, strsep(&rest, "\n"));
    if (rest)
        write_quoted(prose, rest);
    free(text);
}

static void write_step(const Prose *prose, const char *name)
{
    const bool is_html = prose->medium == MEDIUM_HTML;
    char *const step = text_shorten_name(name, prose->terminal.width ? STEP_WIDTH : SIZE_MAX);
    fputs(is_html ? "<code>" : "", prose->out);
    escape_write(prose->out,
                 prose->medium == MEDIUM_MARKDOWN ? ESCAPE_MARKDOWN_CODE : escapes[prose->medium],
                 step);
    fputs(is_html ? "</code>" : "", prose->out);
    free(step);
}

void prose_path(Prose *prose, const char *label, const Words *path)
{
    const bool is_html = prose->medium == MEDIUM_HTML;
    const bool is_cut = prose->terminal.width && path->count > PATH_HEAD + 1 + PATH_TAIL;
    separate(prose, true);
    fputs(is_html ? "<p>" : "", prose->out);
    escape_write(prose->out, escapes[prose->medium], label);
    for (size_t i = 0; i < path->count; i++) {
        fputs(i ? " → " : " ", prose->out);
        if (is_cut && i == PATH_HEAD) {
            fputs("… → ", prose->out);
            i = path->count - PATH_TAIL;
        }
        write_step(prose, path->items[i]);
    }
    fputs(is_html ? "</p>\n" : "\n", prose->out);
}

void prose_table(Prose *prose, Table *table)
{
    separate(prose, false);
    if (prose->medium == MEDIUM_TEXT)
        table_write_text(table, prose->out, prose->terminal);
    else if (prose->medium == MEDIUM_MARKDOWN)
        table_write_markdown(table, prose->out, prose->terminal.width ? MARKDOWN_NAME_WIDTH : 0);
    else
        table_write_html(table, prose->out);
    table_free(table);
}

void prose_fold(Prose *prose, const char *title)
{
    if (prose->medium == MEDIUM_TEXT) {
        prose_heading(prose, 2, TONE_STRONG, "%s", title);
        return;
    }
    separate(prose, false);
    fputs("<details><summary>", prose->out);
    escape_write(prose->out, ESCAPE_XML, title);
    fputs("</summary>\n", prose->out);
}

void prose_unfold(Prose *prose)
{
    if (prose->medium == MEDIUM_TEXT)
        return;
    separate(prose, false);
    fputs("</details>\n", prose->out);
}
