#include "report/annotate/block_table.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Block *block;
    const char *object;
    Amount amount; /* up to Ir */
} BlockRow;

static int compare_rows(const void *left, const void *right)
{
    const BlockRow *const a = left, *const b = right;
    const uint32_t ir = a->amount.given - 1;
    int order = COMPARE(b->amount.costs[ir], a->amount.costs[ir]);
    order = order ? order : strcmp(a->object, b->object);
    order = order ? order : COMPARE(a->block->place.address, b->block->place.address);
    return order ? order : COMPARE(a->block, b->block);
}

static void print_text(Rows *rows, const Block *block, FILE *stream)
{
    const Function *const function = &rows->profile->functions.items[block->function];
    const size_t instructions = strlen(block->lengths);
    fprintf(stream, "0x%" PRIx64 " %s:%" PRIu32 ":%s (%sx, %zu instruction%s, %" PRIu32 " byte%s)",
            block->place.address, rows_file(rows, block->place.file), block->place.line,
            function->name, number_count((uint64_t)block->executions).text, instructions,
            instructions == 1 ? "" : "s", block->size, block->size == 1 ? "" : "s");
    if (*function->object)
        fprintf(stream, " [%s]", function->object);
    putc('\n', stream);
}

void blocks_print(Rows *rows, const Columns *page)
{
    const Profile *const profile = rows->profile;
    const size_t count = profile->blocks.count;
    const uint32_t ir = profile_find_event(profile, "Ir");
    BlockRow *const order = mem_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const Block *const block = &profile->blocks.items[i];
        order[i] = (BlockRow){block,
                              profile->functions.items[block->function].object,
                              {cost_row(&profile->block_costs, i), ir + 1}};
    }
    qsort(order, count, sizeof *order, compare_rows);

    Column column = {.event = ir};
    SortKey key = {.event = ir, .threshold = page->keys.items[0].threshold};
    Columns columns = *page;
    columns.shown.items = &column;
    columns.keys.items = &key;
    columns.shown.count = columns.keys.count = 1;

    Cost *const covered = mem_alloc(ir + 1, sizeof *covered);

    columns_reset(&columns);
    columns_fit(&columns, order[0].amount);
    columns_print_heading(&columns, " block file:line:function");
    for (size_t i = 0; i < count && !columns_reach_thresholds(&columns, covered); i++) {
        covered[ir] += order[i].amount.costs[ir];
        columns_print(&columns, order[i].amount);
        print_text(rows, order[i].block, columns.stream);
    }
    putc('\n', columns.stream);
    free(covered);

    free(order);
}
