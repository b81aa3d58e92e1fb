#include "render/table.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "base/vec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { GAP = 2, NARROWEST_NAME = 8, HTML_NAME_WIDTH = 80 };

typedef struct {
    const char *title;
    const char *key;
    ColumnKind kind;
} Column;

typedef struct {
    enum { CELL_BLANK, CELL_TEXT, CELL_COUNT, CELL_DELTA, CELL_PERCENT, CELL_CHANGE } type;
    Tone tone;
    union {
        char *text;
        uint64_t count;
        int64_t delta;
        double percent;
    };
} Cell;

struct Table {
    VEC(Column) columns;
    VEC(Cell) cells;
    size_t reserved_width;
    size_t folded_from; /* the first row that a page hides, or 0 */
    bool continues;     /* an earlier batch had the heading */
};

const char *tone_begin(Terminal terminal, Tone tone)
{
    static const char *const sequences[] = {
        [TONE_PLAIN] = "",        [TONE_STRONG] = "\033[1m", [TONE_DIM] = "\033[2m",
        [TONE_GOOD] = "\033[32m", [TONE_WARN] = "\033[33m",  [TONE_BAD] = "\033[31m",
    };
    return terminal.colour ? sequences[tone] : "";
}

const char *tone_end(Terminal terminal, Tone tone)
{
    return terminal.colour && tone != TONE_PLAIN ? "\033[0m" : "";
}

const char *tone_class(Tone tone)
{
    static const char *const classes[] = {"plain", "strong", "dim", "good", "warn", "bad"};
    return classes[tone];
}

Table *table_new(void)
{
    return mem_alloc(1, sizeof(Table));
}

void table_next_batch(Table *table)
{
    VEC_EACH (cell, &table->cells)
        if (cell->type == CELL_TEXT)
            free(cell->text);
    table->cells.count = 0;
    table->continues = true;
}

void table_free(Table *table)
{
    if (!table)
        return;
    table_next_batch(table);
    free(table->cells.items);
    free(table->columns.items);
    free(table);
}

void table_column(Table *table, const char *title, const char *key, ColumnKind kind)
{
    VEC_PUSH(&table->columns, (Column){title, key ? key : title, kind});
}

void table_text(Table *table, const char *text)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_TEXT, .text = mem_strdup(text)});
}

void table_printf(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(&table->cells, (Cell){.type = CELL_TEXT, .text = mem_vprintf(format, arguments)});
    va_end(arguments);
}

void table_more(Table *table, size_t rows)
{
    table_printf(table, "(%s more)", number_count(rows).text);
    table_tone(table, TONE_DIM);
}

void table_fold(Table *table)
{
    table->folded_from = table_rows(table);
}

void table_count(Table *table, uint64_t count)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_COUNT, .count = count});
}

void table_delta(Table *table, int64_t delta)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_DELTA, .delta = delta});
}

void table_percent(Table *table, double percent)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_PERCENT, .percent = percent});
}

void table_change(Table *table, double percent)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_CHANGE, .percent = percent});
}

void table_blank(Table *table)
{
    VEC_PUSH(&table->cells, (Cell){.type = CELL_BLANK});
}

void table_tone(Table *table, Tone tone)
{
    table->cells.items[table->cells.count - 1].tone = tone;
}

size_t table_rows(const Table *table)
{
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

/* Line 0 is the heading, and line N is row N - 1. */
static Cell cell_at(const Table *table, size_t line, size_t column)
{
    if (line > 0)
        return table->cells.items[(line - 1) * table->columns.count + column];
    char *const title = (char *)table->columns.items[column].title;
    return (Cell){.type = CELL_TEXT, .tone = TONE_STRONG, .text = title};
}

/* A cell as a person reads it, in a new string; text is escaped in the given style. */
static char *readable(Cell cell, Escape style)
{
    switch (cell.type) {
    case CELL_TEXT:
        return escape_copy(style, cell.text);
    case CELL_COUNT:
        return mem_strdup(number_count(cell.count).text);
    case CELL_DELTA:
        return mem_strdup(number_delta(cell.delta).text);
    case CELL_PERCENT:
        return mem_strdup(number_percent(cell.percent).text);
    case CELL_CHANGE:
        return mem_strdup(number_change(cell.percent).text);
    default:
        return mem_strdup("");
    }
}

static bool is_shortened(const Table *table, size_t column)
{
    return table->columns.items[column].kind >= COLUMN_NAME;
}

static char *shortened(const Table *table, size_t column, const char *text, size_t width)
{
    return table->columns.items[column].kind == COLUMN_CODE ? text_cut(text, width)
                                                            : text_shorten_name(text, width);
}

/* The widest name column that can still shrink, or NULL. */
static size_t *widest_name(const Table *table, size_t *widths)
{
    size_t *widest = NULL;
    for (size_t i = 0; i < table->columns.count; i++) {
        /* The last column holds the subject of the row, so it shrinks later. */
        const size_t weight = i + 1 == table->columns.count ? widths[i] / 3 : widths[i];
        if (is_shortened(table, i) && widths[i] > NARROWEST_NAME && (!widest || weight > *widest))
            widest = &widths[i];
    }
    return widest;
}

static size_t *column_widths(const Table *table, size_t limit)
{
    size_t *const widths = mem_alloc(table->columns.count, sizeof *widths);
    size_t total = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        for (size_t line = 0; line <= table_rows(table); line++) {
            char *const text = readable(cell_at(table, line, i), ESCAPE_TERMINAL);
            const size_t width = text_width(text);
            widths[i] = width > widths[i] ? width : widths[i];
            free(text);
        }
        total += widths[i] + (i ? GAP : 0);
    }
    for (size_t *widest; limit && total > limit && (widest = widest_name(table, widths)); total--)
        --*widest;
    return widths;
}

static void write_text_line(const Table *table, size_t line, const size_t *widths, FILE *out,
                            Terminal terminal)
{
    size_t spaces = 0; /* held back, so that no line ends in them */
    for (size_t i = 0; i < table->columns.count; i++) {
        const Cell cell = cell_at(table, line, i);
        char *const whole = readable(cell, ESCAPE_TERMINAL);
        char *const text = shortened(table, i, whole, widths[i]);
        const size_t padding = widths[i] - text_width(text);
        const size_t before = table->columns.items[i].kind == COLUMN_NUMBER ? padding : 0;
        spaces += before;
        if (*text) {
            fprintf(out, "%*s%s%s%s", (int)spaces, "", tone_begin(terminal, cell.tone), text,
                    tone_end(terminal, cell.tone));
            spaces = 0;
        }
        spaces += padding - before + GAP;
        free(text);
        free(whole);
    }
    putc('\n', out);
}

void table_write_text(const Table *table, FILE *out, Terminal terminal, TableRowHook *after_row,
                      void *context)
{
    size_t *const widths = column_widths(table, terminal.width);
    for (size_t line = 0; line <= table_rows(table); line++) {
        write_text_line(table, line, widths, out, terminal);
        if (line > 0 && after_row)
            after_row(context, line - 1, out);
    }
    free(widths);
}

static void write_markdown_line(const Table *table, size_t line, FILE *out, size_t name_width)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const Cell cell = cell_at(table, line, i);
        const bool is_name = line > 0 && cell.type == CELL_TEXT && is_shortened(table, i);
        char *const text =
            is_name ? shortened(table, i, cell.text, name_width) : readable(cell, ESCAPE_MARKDOWN);
        fputs("| ", out);
        escape_write(out, is_name ? ESCAPE_MARKDOWN_CODE : ESCAPE_TERMINAL, text);
        putc(' ', out);
        free(text);
    }
    fputs("|\n", out);
}

void table_reserve_width(Table *table, size_t columns)
{
    table->reserved_width += columns;
}

void table_write_markdown(const Table *table, FILE *out, bool shorten)
{
    const size_t name_width = shorten ? MARKDOWN_NAME_WIDTH - table->reserved_width : SIZE_MAX;
    if (!table->continues) {
        write_markdown_line(table, 0, out, name_width);
        VEC_EACH (column, &table->columns)
            fputs(column->kind == COLUMN_NUMBER ? "|--:" : "|:--", out);
        fputs("|\n", out);
    }
    for (size_t line = 1; line <= table_rows(table); line++)
        write_markdown_line(table, line, out, name_width);
}

static void write_tsv_cell(Cell cell, FILE *out)
{
    if (cell.type == CELL_TEXT)
        escape_write(out, ESCAPE_TSV, cell.text);
    else if (cell.type == CELL_COUNT)
        fprintf(out, "%" PRIu64, cell.count);
    else if (cell.type == CELL_DELTA)
        fprintf(out, "%" PRId64, cell.delta);
    else if (cell.type != CELL_BLANK && isfinite(cell.percent))
        fprintf(out, "%.4f", cell.percent);
}

void table_write_tsv(const Table *table, FILE *out)
{
    const size_t count = table->columns.count;
    for (size_t line = table->continues ? 1 : 0; line <= table_rows(table); line++) {
        for (size_t i = 0; i < count; i++) {
            if (line == 0)
                escape_write(out, ESCAPE_TSV, table->columns.items[i].key);
            else
                write_tsv_cell(cell_at(table, line, i), out);
            putc(i + 1 < count ? '\t' : '\n', out);
        }
    }
}

void name_write_html(FILE *out, const char *name)
{
    char *const brief = text_shorten_name(name, HTML_NAME_WIDTH);
    if (strcmp(brief, name) == 0) {
        escape_write(out, ESCAPE_XML, name);
    } else {
        fputs("<abbr tabindex=\"0\" title=\"", out);
        escape_write(out, ESCAPE_XML, name);
        fputs("\">", out);
        escape_write(out, ESCAPE_XML, brief);
        fputs("</abbr>", out);
    }
    free(brief);
}

void table_write_html(const Table *table, FILE *out)
{
    static const char *const kinds[] = {"text", "number", "name", "code"};
    fputs("<table>\n", out);
    for (size_t line = 0; line <= table_rows(table); line++) {
        const char *const tag = line ? "td" : "th";
        const size_t fold = table->folded_from ? table->folded_from : SIZE_MAX;
        fputs(line == fold ? "<tr class=\"more\">" : line > fold ? "<tr hidden>" : "<tr>", out);
        for (size_t i = 0; i < table->columns.count; i++) {
            const Cell cell = cell_at(table, line, i);
            const ColumnKind kind = table->columns.items[i].kind;
            fprintf(out, "<%s class=\"%s %s\">", tag, kinds[kind],
                    tone_class(line ? cell.tone : TONE_PLAIN));
            if (kind == COLUMN_NAME && cell.type == CELL_TEXT) {
                name_write_html(out, cell.text);
            } else {
                char *const text = readable(cell, ESCAPE_XML);
                fputs(text, out);
                free(text);
            }
            fprintf(out, "</%s>", tag);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

json_t *table_cells_json(const Table *table)
{
    json_t *const lines = json_array();
    for (size_t line = 0; line <= table_rows(table); line++) {
        json_t *const cells = json_array();
        for (size_t i = 0; i < table->columns.count; i++) {
            const Cell cell = cell_at(table, line, i);
            char *const text = readable(cell, ESCAPE_TERMINAL);
            json_array_append_new(cells, cell.tone == TONE_PLAIN || !*text
                                             ? json_string(text)
                                             : json_pack("[ss]", text, tone_class(cell.tone)));
            free(text);
        }
        json_array_append_new(lines, cells);
    }
    return lines;
}

static json_t *cell_json(Cell cell)
{
    switch (cell.type) {
    case CELL_BLANK:
        return json_null();
    case CELL_TEXT:
        return escape_json(cell.text);
    case CELL_COUNT:
        return cell.count <= INT64_MAX ? json_integer((json_int_t)cell.count)
                                       : json_real((double)cell.count);
    case CELL_DELTA:
        return json_integer(cell.delta);
    default:
        return isfinite(cell.percent) ? json_real(cell.percent) : json_null();
    }
}

json_t *table_row_json(const Table *table, size_t row)
{
    json_t *const object = json_object();
    for (size_t i = 0; i < table->columns.count; i++)
        if (json_object_set_new(object, table->columns.items[i].key,
                                cell_json(cell_at(table, row + 1, i))) != 0)
            mem_exhausted();
    return object;
}
