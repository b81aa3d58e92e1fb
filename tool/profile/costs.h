/* Tables of costs: a row per thing measured, a column per event. */
#ifndef IRGRIND_PROFILE_COSTS_H
#define IRGRIND_PROFILE_COSTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Signed, because memory profilers record releases as negative costs. */
typedef int64_t Cost;

/* `(CostTable){.width = events}` is an empty table. */
typedef struct {
    Cost *values;
    size_t width;
    size_t rows;
    size_t capacity; /* in values */
} CostTable;

/* A row's costs, indexed by event. Good until the table grows. */
static inline Cost *cost_row(const CostTable *table, size_t row)
{
    return table->values + row * table->width;
}

/* Adds `count` costs to `sums`, unchecked: see the bound in profile.h. */
static inline void costs_add(Cost *sums, const Cost *costs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += costs[i];
}

/* Whether `count` costs are all zero. */
static inline bool costs_are_zero(const Cost *costs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (costs[i] != 0)
            return false;
    return true;
}

/* Appends `count` rows of zeros. */
void cost_table_extend(CostTable *table, size_t count);

/* The row of an item that may have just been appended to the table's VEC. */
static inline Cost *cost_row_or_append(CostTable *table, size_t row)
{
    if (row == table->rows)
        cost_table_extend(table, 1);
    return cost_row(table, row);
}

/* Appends columns of zeros, up to `width`. */
void cost_table_widen(CostTable *table, size_t width);

/* Releases the rows and keeps the width. */
void cost_table_free(CostTable *table);

#endif
