#include "report/sheet.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { JSON_VERSION = 1 };

static void write_json(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    json_decref(value);
}

/* Rows are streamed, so the object around them is left open. */
static void begin_json(const Report *report, const char *view, FILE *out)
{

    json_t *const heading =
        json_pack("{si ss so so sI sb so}", "version", JSON_VERSION, "view", view, "title",
                  escape_json(report->title), "event", escape_json(report->tree.unit), "total",
                  (json_int_t)report->total, "estimate", report->tree.detail == CALLS_EDGES,
                  "caveats", strvec_json(&report->caveats));
    putc('{', out);
    json_dumpf(heading, out, JSON_COMPACT | JSON_EMBED);
    fputs(",\"rows\":[", out);
    json_decref(heading);
}

/* Writes `# ` lines, broken at spaces to fit the terminal. */
static void write_comment(FILE *out, Terminal terminal, Tone tone, const char *sentence)
{
    char *const text = escape_copy(ESCAPE_TERMINAL, sentence);
    const size_t room = terminal.width > 2 ? terminal.width - 2 : SIZE_MAX;
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, " ");
        for (size_t next; line[length]; length = next) {
            next = length + 1 + strcspn(line + length + 1, " ");
            if (next > room)
                break;
        }
        fprintf(out, "%s# %.*s%s\n", tone_begin(terminal, tone), (int)length, line,
                tone_end(terminal, tone));
        line += length + strspn(line + length, " ");
    }
    free(text);
}

static void begin_text(const Report *report, FILE *out)
{
    const Terminal terminal = report->options->terminal;
    char *const title =
        text_shorten(report->title, terminal.width > 2 ? terminal.width - 2 : SIZE_MAX);
    char *const total =
        mem_printf("Total: %s %s", number_count((uint64_t)report->total).text, report->tree.unit);
    write_comment(out, terminal, TONE_DIM, title);
    write_comment(out, terminal, TONE_DIM, total);
    VEC_EACH (caveat, &report->caveats)
        write_comment(out, terminal, TONE_WARN, *caveat);
    putc('\n', out);
    free(total);
    free(title);
}

static void begin_markdown(const Report *report, FILE *out)
{
    escape_write(out, ESCAPE_MARKDOWN_CODE, report->title);
    fprintf(out, ": %s ", number_count((uint64_t)report->total).text);
    escape_write(out, ESCAPE_MARKDOWN, report->tree.unit);
    fputs("\n\n", out);
    VEC_EACH (caveat, &report->caveats) {
        fputs("> ", out);
        escape_write(out, ESCAPE_MARKDOWN, *caveat);
        fputs("\n\n", out);
    }
}

Sheet sheet_begin(const Report *report, const char *view, FILE *out)
{
    if (report->options->format == SHEET_JSON)
        begin_json(report, view, out);
    else if (report->options->format == SHEET_TEXT)
        begin_text(report, out);
    else if (report->options->format == SHEET_MARKDOWN)
        begin_markdown(report, out);
    return (Sheet){.report = report, .out = out, .table = table_new()};
}

bool sheet_is_for_people(const Sheet *sheet)
{
    const SheetFormat format = sheet->report->options->format;
    return format == SHEET_TEXT || format == SHEET_MARKDOWN;
}

void sheet_more(Sheet *sheet, size_t count)
{
    char *const label = mem_printf("(%s more)", number_count(count).text);
    table_text(sheet->table, label);
    table_tone(sheet->table, TONE_DIM);
    free(label);
}

void sheet_share(Sheet *sheet, Cost cost)
{
    const double share = number_share((uint64_t)cost, (uint64_t)sheet->report->total);
    table_percent(sheet->table, share);
    table_tone(sheet->table, share >= 5 ? TONE_BAD : share >= 0.5 ? TONE_GOOD : TONE_PLAIN);
}

void sheet_share_and_cost(Sheet *sheet, Cost cost)
{
    sheet_share(sheet, cost);
    table_count(sheet->table, (uint64_t)cost);
}

static void write_json_rows(const Sheet *sheet)
{
    for (size_t row = 0; row < table_rows(sheet->table); row++) {
        json_t *const object = table_row_json(sheet->table, row);
        if (sheet->extend_row)
            sheet->extend_row(sheet->context, row, object);
        fputs(sheet->rows_written + row ? ",\n" : "\n", sheet->out);
        write_json(sheet->out, object);
    }
}

void sheet_flush(Sheet *sheet)
{
    const Terminal terminal = sheet->report->options->terminal;
    switch (sheet->report->options->format) {
    case SHEET_TEXT:
        table_write_text_with(sheet->table, sheet->out, terminal, sheet->after_row, sheet->context);
        break;
    case SHEET_TSV:
        table_write_tsv(sheet->table, sheet->out);
        break;
    case SHEET_MARKDOWN:
        table_write_markdown(sheet->table, sheet->out, terminal.width ? MARKDOWN_NAME_WIDTH : 0);
        break;
    case SHEET_JSON:
        write_json_rows(sheet);
        break;
    }
    sheet->rows_written += table_rows(sheet->table);
    table_next_batch(sheet->table);
}

void sheet_end(Sheet *sheet)
{
    if (table_rows(sheet->table) > 0 || sheet->rows_written == 0)
        sheet_flush(sheet);
    if (sheet->report->options->format == SHEET_JSON)
        fputs("\n]}\n", sheet->out);
    table_free(sheet->table);
}
