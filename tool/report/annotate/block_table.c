#include "report/annotate/block_table.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_blocks(const void *left, const void *right, void *functions)
{
    const Block *const a = *(const Block *const *)left;
    const Block *const b = *(const Block *const *)right;
    if (a->cost != b->cost)
        return COMPARE(b->cost, a->cost);
    const int order = strcmp(((const Function *)functions)[a->function].object,
                             ((const Function *)functions)[b->function].object);
    if (order != 0)
        return order;
    return a->place.address != b->place.address ? COMPARE(a->place.address, b->place.address)
                                                : COMPARE(a, b);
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
    const Block **const order = mem_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = &profile->blocks.items[i];
    qsort_r(order, count, sizeof *order, compare_blocks, profile->functions.items);

    /* Blocks know one event only. */
    const uint32_t ir = profile_find_event(profile, "Ir");
    Column column = {.event = ir};
    SortKey key = {.event = ir, .threshold = page->keys.items[0].threshold};
    Columns columns = *page;
    columns.shown.items = &column;
    columns.keys.items = &key;
    columns.shown.count = columns.keys.count = 1;

    Cost *const costs = mem_alloc(ir + 1, sizeof *costs);
    Cost *const covered = mem_alloc(ir + 1, sizeof *covered);
    const Amount amount = {costs, ir + 1};
    costs[ir] = order[0]->cost;
    columns_reset(&columns);
    columns_fit(&columns, amount);
    columns_print_heading(&columns, " block file:line:function");
    for (size_t i = 0; i < count && !columns_reach_thresholds(&columns, covered); i++) {
        costs[ir] = order[i]->cost;
        covered[ir] += order[i]->cost;
        columns_print(&columns, amount);
        print_text(rows, order[i], columns.stream);
    }
    putc('\n', columns.stream);
    free(covered);
    free(costs);
    free(order);
}
