/* The profile regrouped as callgrind_annotate sees it: a row for each `file:name`. Each file that
 * was inlined into a function makes a row of its own, and the object is only a label. */
#ifndef IRGRIND_REPORT_ANNOTATE_ROWS_H
#define IRGRIND_REPORT_ANNOTATE_ROWS_H

#include "report/annotate/columns.h"

typedef uint32_t RowId;

typedef struct {
    const char *file; /* interned in Rows.files */
    const char *name;
    const char *object; /* NULL if no `fn=` line names the row */
    uint32_t record;    /* of the function that gave the object */
    uint32_t given;
    bool has_code; /* the profile says more of it than that it is called */
    bool in_table;
} Row;

/* All calls from one row to another. */
typedef struct {
    RowId caller;
    RowId callee;
    uint32_t given;
    int64_t calls;
} Pair;

typedef struct {
    const Profile *profile;
    const char *folder;
    Interner files;           /* without the folder */
    const char **short_files; /* by the interned number of the profile's name for the file */
    VEC(Row) rows;
    CostTable row_costs;
    Index row_index;
    RowId *function_rows;

    /* Empty until rows_pair_up. */
    VEC(Pair) pairs;
    CostTable pair_costs;
    uint32_t *site_pairs; /* per site of the profile */
} Rows;

/* Makes the rows, with their self costs. `folder` is as in AnnotateOptions. */
Rows rows_make(const Profile *profile, const char *folder);
void rows_free(Rows *rows);

/* Makes the pairs, unless that was done. */
void rows_pair_up(Rows *rows);

/* Replaces self costs by inclusive ones. `total` holds each event's program total. */
void rows_make_inclusive(Rows *rows, const Cost *total);

/* The name that rows have for a file of the profile. */
const char *rows_file(Rows *rows, const char *file);

/* The costs of an item of each table. */
static inline Amount position_amount(const Profile *profile, size_t id)
{
    return (Amount){cost_row(&profile->position_costs, id), profile->positions.items[id].given};
}

static inline Amount site_amount(const Profile *profile, size_t id)
{
    return (Amount){cost_row(&profile->site_costs, id), profile->sites.items[id].given};
}

static inline Amount row_amount(const Rows *rows, RowId id)
{
    return (Amount){cost_row(&rows->row_costs, id), rows->rows.items[id].given};
}

static inline Amount pair_amount(const Rows *rows, uint32_t id)
{
    return (Amount){cost_row(&rows->pair_costs, id), rows->pairs.items[id].given};
}

/* Orders two rows by the bytes of `file:name`. */
int rows_compare_names(const Rows *rows, RowId a, RowId b);

/* Orders two pairs as they are listed: by the sort keys, then by callee and by caller. */
int rows_compare_pairs(const Rows *rows, const Columns *columns, uint32_t a, uint32_t b);

#endif
