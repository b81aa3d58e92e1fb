/* A view's table, with the heading that says what it is of, in the format the report asks for. */
#ifndef IRGRIND_REPORT_SHEET_H
#define IRGRIND_REPORT_SHEET_H

#include "report/report.h"

enum { MARKDOWN_NAME_WIDTH = 160 };

typedef struct {
    const Report *report;
    FILE *out;
    Table *table; /* the view adds its columns and rows */
    size_t rows_written;

    /* Optional: what goes under a row as text, and what a row gains as JSON. */
    TableRowHook *after_row;
    void (*extend_row)(void *context, size_t row, json_t *object);
    void *context;
} Sheet;

/* Writes the heading. */
Sheet sheet_begin(const Report *report, const char *view, FILE *out);

/* Whether the format is text or Markdown, where short paths and fewer columns read better. */
bool sheet_is_for_people(const Sheet *sheet);

/* Adds a cell that says how many rows fell below the percent limit. */
void sheet_more(Sheet *sheet, size_t count);

/* Add a cell with a cost's share of the total; or that, and one with the cost. */
void sheet_share(Sheet *sheet, Cost cost);
void sheet_share_and_cost(Sheet *sheet, Cost cost);

/* Writes the rows so far and drops them, to bound the memory of a long table. */
void sheet_flush(Sheet *sheet);

/* Writes what is left, and releases the table. */
void sheet_end(Sheet *sheet);

#endif
