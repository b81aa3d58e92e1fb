/* Rows of a comparison, as a table for people or as JSON. */
#ifndef IRGRIND_RENDER_CHANGE_TABLE_H
#define IRGRIND_RENDER_CHANGE_TABLE_H

#include "diff/change.h"
#include "render/document.h"

typedef struct {
    const char *title; /* of the column of names; must outlive the table */
    size_t limit;      /* rows past this many are summed up in one; 0 for no limit */
    bool overlapping;  /* the rows share costs, so that they have no sum */
} ChangeLayout;

/* How many of `count` rows a limit lets through; 0 is no limit. */
static inline size_t rows_shown(size_t count, size_t limit)
{
    return limit && limit < count ? limit : count;
}

/* "new", "removed" or "changed". */
const char *change_status(const Change *change);

/* Writes a table, unless it has no rows: base, candidate, delta, percent and the name, with calls,
 * inlined function and source where a row has them. In a page, the sum of the rest opens on a
 * click. */
void changes_write(Document *document, const Changes *changes, ChangeLayout layout);

/* Fills four cells: base, candidate, delta and percent. */
void changes_add_cells(Table *table, const Change *change);

/* Adds the four columns for them. */
void changes_add_columns(Table *table);

/* A new object with `base`, `candidate`, `delta` and `percent`, which is null from nothing. */
json_t *costs_json(Cost base, Cost candidate);

/* A new object for one row. */
json_t *change_json(const Change *change);

/* A new array of the first `limit` rows, or of all for 0. */
json_t *changes_json(const Changes *changes, size_t limit);

#endif
