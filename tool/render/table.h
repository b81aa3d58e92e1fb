/* One table, many renderers. Cells keep their type, so that people get 1,234 and 5.00% where
 * programs get 1234 and 5.00. All text goes in raw; each renderer escapes it. */
#ifndef IRGRIND_RENDER_TABLE_H
#define IRGRIND_RENDER_TABLE_H

#include "base/memory.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    COLUMN_TEXT,   /* left-aligned and never shortened */
    COLUMN_NUMBER, /* right-aligned */
    COLUMN_NAME,   /* a function, file or other name: shortened to fit; code in Markdown */
    COLUMN_CODE,   /* the same for a line of a program, which loses its end */
} ColumnKind;

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_DIM, TONE_GOOD, TONE_WARN, TONE_BAD } Tone;

/* What a terminal can show. Zeroed, it is plain text of any width. */
typedef struct {
    size_t width; /* 0: do not shorten */
    bool colour;
} Terminal;

/* The escape sequences around text of that tone; "" without colour. */
const char *tone_begin(Terminal terminal, Tone tone);
const char *tone_end(Terminal terminal, Tone tone);

/* The class that a page gives that tone. */
const char *tone_class(Tone tone);

typedef struct Table Table;

/* A table with no columns, to be released with table_free. */
Table *table_new(void);
void table_free(Table *table);

/* Adds a column, before any cell. `key` names it in TSV and JSON; NULL means the title. Both
 * strings must outlive the table. */
void table_column(Table *table, const char *title, const char *key, ColumnKind kind);

/* Each of these fills the next cell, left to right, row by row; the last row must be completed.
 * See number.h for how numbers look. Any kind of cell may go in any kind of column. */
void table_text(Table *table, const char *text); /* copies it */
void table_printf(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_count(Table *table, uint64_t count);
void table_delta(Table *table, int64_t delta);
void table_percent(Table *table, double percent);
void table_change(Table *table, double percent);
void table_more(Table *table, size_t rows); /* says how many are left out */
void table_blank(Table *table);             /* null in JSON */

/* Sets the tone of the cell filled last. A terminal and a page show it. */
void table_tone(Table *table, Tone tone);

/* For a table that is written as HTML: the last row sums up those that are added from now on, which
 * show in its place on a click. */
void table_fold(Table *table);

/* The number of complete rows. */
size_t table_rows(const Table *table);

/* Drops the rows, so that a long table can be written in batches. As Markdown or TSV, later batches
 * have no heading. */
void table_next_batch(Table *table);

/* Aligned columns under a heading. Name columns shrink, widest first, until the table fits.
 * `after_row`, unless NULL, is called once each row's line is written. */
typedef void TableRowHook(void *context, size_t row, FILE *out);
void table_write_text(const Table *table, FILE *out, Terminal terminal, TableRowHook *after_row,
                      void *context);

/* A GitHub-flavoured table. Markdown has no width, so to `shorten` a name is to cut it to
 * MARKDOWN_NAME_WIDTH, less what table_reserve_width took. */
enum { MARKDOWN_NAME_WIDTH = 160 };
void table_write_markdown(const Table *table, FILE *out, bool shorten);
void table_reserve_width(Table *table, size_t columns);

/* A line of keys, then a line per row. */
void table_write_tsv(const Table *table, FILE *out);

/* A <table> element. Number cells have the class "number", names "name", and a tone its name. */
void table_write_html(const Table *table, FILE *out);

/* Writes a name as HTML. A long one is shortened, in an <abbr> that holds all of it. */
void name_write_html(FILE *out, const char *name);

/* A new array of the heading and the rows as a person reads them. Each is an array of cells, and a
 * cell is its text, or for one with a tone, an array of that and the tone's class. */
json_t *table_cells_json(const Table *table);

/* A new object for one row. A count past INT64_MAX, which Jansson cannot hold, becomes a real. */
json_t *table_row_json(const Table *table, size_t row);

#endif
