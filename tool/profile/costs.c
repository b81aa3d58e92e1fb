#include "profile/costs.h"

#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

void cost_table_extend(CostTable *table, size_t count)
{
    table->values = vec_reserve(table->values, &table->capacity,
                                (table->rows + count) * table->width, sizeof(Cost));
    memset(cost_row(table, table->rows), 0, count * table->width * sizeof(Cost));
    table->rows += count;
}

void cost_table_widen(CostTable *table, size_t width)
{
    CostTable wider = {.width = width};
    cost_table_extend(&wider, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        memcpy(cost_row(&wider, row), cost_row(table, row), table->width * sizeof(Cost));
    free(table->values);
    *table = wider;
}

void cost_table_free(CostTable *table)
{
    free(table->values);
    *table = (CostTable){.width = table->width};
}
