#include "report/annotate/function_table.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Rows *rows;
    Columns *columns;
    const AnnotateOptions *options;
    Groups callers; /* pairs, by the row that is called */
    Groups callees;
} Printer;

static int compare_rows(const void *left, const void *right, void *context)
{
    const Printer *const printer = context;
    const RowId a = *(const RowId *)left;
    const RowId b = *(const RowId *)right;
    const int order = columns_compare(printer->columns, row_amount(printer->rows, a),
                                      row_amount(printer->rows, b));
    return order ? order : rows_compare_names(printer->rows, a, b);
}

static int compare_pairs(const void *left, const void *right, void *context)
{
    const Printer *const printer = context;
    return rows_compare_pairs(printer->rows, printer->columns, *(const uint32_t *)left,
                              *(const uint32_t *)right);
}

static void print_calls(Printer *printer, Groups *groups, RowId id)
{
    const Rows *const rows = printer->rows;
    FILE *const stream = printer->columns->stream;
    const bool are_callers = groups == &printer->callers;
    group_sort(groups, id, compare_pairs, printer);
    GROUP_EACH (at, groups, id) {
        const Pair *const pair = &rows->pairs.items[*at];
        const Row *const other = &rows->rows.items[are_callers ? pair->caller : pair->callee];
        columns_print(printer->columns, pair_amount(rows, *at));
        fprintf(stream, "%s%s:%s (%sx)", are_callers ? "< " : ">   ", other->file, other->name,
                number_count((uint64_t)pair->calls).text);
        if (other->object)
            fprintf(stream, " [%s]", other->object);
        putc('\n', stream);
    }
}

static void print_row(Printer *printer, RowId id)
{
    const AnnotateOptions *const options = printer->options;
    const Row *const row = &printer->rows->rows.items[id];
    FILE *const stream = printer->columns->stream;
    const bool is_tree = options->callers || options->callees;
    const bool is_unknown =
        strcmp(row->file, UNKNOWN_NAME) == 0 && strcmp(row->name, UNKNOWN_NAME) == 0;
    if (is_tree)
        putc('\n', stream);
    if (options->callers && !is_unknown)
        print_calls(printer, &printer->callers, id);
    columns_print(printer->columns, row_amount(printer->rows, id));
    fprintf(stream, "%s%s:%s", is_tree ? "*  " : "", row->file, row->name);
    if (row->object && *row->object)
        fprintf(stream, " [%s]", row->object);
    putc('\n', stream);
    if (options->callees && !is_unknown)
        print_calls(printer, &printer->callees, id);
}

void functions_print(Rows *rows, Columns *columns, const AnnotateOptions *options, bool *listed)
{
    Printer printer = {.rows = rows, .columns = columns, .options = options};
    if (options->callers || options->callees) {
        rows_pair_up(rows);
        printer.callers = GROUPS_BY(&rows->pairs, callee, rows->rows.count);
        printer.callees = GROUPS_BY(&rows->pairs, caller, rows->rows.count);
    }
    RowId *const order = mem_alloc(rows->rows.count, sizeof *order);
    size_t count = 0;
    columns_reset(columns);
    for (RowId id = 0; id < rows->rows.count; id++) {
        if (rows->rows.items[id].in_table) {
            order[count++] = id;
            columns_fit(columns, row_amount(rows, id));
        }
    }
    qsort_r(order, count, sizeof *order, compare_rows, &printer);

    columns_print_heading(columns, " file:function");
    Cost *const covered = mem_alloc(rows->row_costs.width, sizeof *covered);
    for (size_t i = 0; i < count && !columns_reach_thresholds(columns, covered); i++) {
        print_row(&printer, order[i]);
        listed[interned_number(rows->rows.items[order[i]].file)] = true;
        const Amount amount = row_amount(rows, order[i]);
        if (!options->inclusive)
            costs_add(covered, amount.costs, amount.given);
        else /* inclusive costs overlap, so all that this row does not hold counts as covered */
            for (uint32_t event = 0; event < amount.given; event++)
                if (__builtin_sub_overflow(columns->total[event], amount.costs[event],
                                           &covered[event]))
                    covered[event] = columns->total[event];
    }
    putc('\n', columns->stream);
    free(covered);
    free(order);
    groups_free(&printer.callers);
    groups_free(&printer.callees);
}
