#include "report/annotate/rows.h"

#include "base/text.h"
#include "profile/inclusive.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const char *rows_file(Rows *rows, const char *file)
{
    const char **const known = &rows->short_files[interned_number(file)];
    if (!*known)
        *known = intern_string(&rows->files, file + prefix_length(file, rows->folder));
    return *known;
}

static RowId find_row(Rows *rows, const char *file, const char *name)
{
    file = rows_file(rows, file);
    RowId id;
    INDEX_FIND_OR_APPEND(
        id, &rows->row_index, &rows->rows, hash_mix((uintptr_t)file, (uintptr_t)name),
        known->file == file && known->name == name, (Row){.file = file, .name = name});
    cost_row_or_append(&rows->row_costs, id);
    return id;
}

/* The row of the code that `function` has in `file`. */
static RowId row_at(Rows *rows, FunctionId function, const char *file)
{
    const Function *const known = &rows->profile->functions.items[function];
    return file == known->file ? rows->function_rows[function] : find_row(rows, file, known->name);
}

static void add_to_row(Rows *rows, RowId id, Amount amount)
{
    Row *const row = &rows->rows.items[id];
    row->in_table = true;
    amount_add(cost_row(&rows->row_costs, id), &row->given, amount);
}

Rows rows_make(const Profile *profile, const char *folder)
{
    Rows rows = {
        .profile = profile,
        .folder = folder,
        .short_files = mem_alloc(profile->strings.strings.count, sizeof *rows.short_files),
        .row_costs = {.width = profile->events.count},
        .pair_costs = {.width = profile->events.count},
        .function_rows = mem_alloc(profile->functions.count, sizeof(RowId)),
    };
    VEC_RESERVE(&rows.rows, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *const function = &profile->functions.items[id];
        rows.function_rows[id] = find_row(&rows, function->file, function->name);
        Row *const row = &rows.rows.items[rows.function_rows[id]];
        if (function->record > row->record) {
            row->record = function->record;
            row->object = function->object;
            row->in_table = true;
        }
    }
    for (size_t id = 0; id < profile->positions.count; id++) {
        const Position *const position = &profile->positions.items[id];
        add_to_row(&rows, row_at(&rows, position->function, position->place.file),
                   position_amount(profile, id));
    }
    VEC_EACH (site, &profile->sites)
        add_to_row(&rows, row_at(&rows, profile->edges.items[site->edge].caller, site->place.file),
                   (Amount){0});
    VEC_EACH (row, &rows.rows)
        row->has_code = row->in_table;
    VEC_EACH (block, &profile->blocks)
        rows_file(&rows, block->place.file);
    return rows;
}

void rows_free(Rows *rows)
{
    interner_free(&rows->files);
    index_free(&rows->row_index);
    cost_table_free(&rows->row_costs);
    cost_table_free(&rows->pair_costs);
    free(rows->short_files);
    free(rows->rows.items);
    free(rows->function_rows);
    free(rows->pairs.items);
    free(rows->site_pairs);
}

void rows_pair_up(Rows *rows)
{
    const Profile *const profile = rows->profile;
    if (rows->site_pairs)
        return;
    rows->site_pairs = mem_alloc(profile->sites.count, sizeof *rows->site_pairs);
    Index index = {0};
    for (size_t id = 0; id < profile->sites.count; id++) {
        const Site *const site = &profile->sites.items[id];
        const Edge *const edge = &profile->edges.items[site->edge];
        const RowId caller = row_at(rows, edge->caller, site->place.file);
        const RowId callee = rows->function_rows[edge->callee];
        uint32_t at;
        INDEX_FIND_OR_APPEND(at, &index, &rows->pairs, hash_mix(caller, callee),
                             known->caller == caller && known->callee == callee,
                             (Pair){.caller = caller, .callee = callee});
        Pair *const pair = &rows->pairs.items[rows->site_pairs[id] = at];
        pair->calls += site->calls;
        amount_add(cost_row_or_append(&rows->pair_costs, at), &pair->given,
                   site_amount(profile, id));
    }
    index_free(&index);
}

/* Functions that call each other count nested calls again. The total puts a bound on that, or,
 * where costs are also negative, the sum of the positive ones. */
static void cap_rows(Rows *rows, const Cost *total)
{
    const Profile *const profile = rows->profile;
    for (size_t event = 0; event < profile->events.count; event++) {
        Cost ceiling = 0;
        for (size_t id = 0; id < profile->positions.count; id++) {
            const Cost cost = cost_row(&profile->position_costs, id)[event];
            ceiling += cost > 0 ? cost : 0;
        }
        if (ceiling < total[event])
            ceiling = total[event];
        for (RowId id = 0; id < rows->rows.count; id++)
            if (cost_row(&rows->row_costs, id)[event] > ceiling)
                cost_row(&rows->row_costs, id)[event] = ceiling;
    }
}

/* irgrind's profiles tell more than their calls do: what a root cost, and how the symbols of one
 * row nest. */
static void take_recorded_costs(Rows *rows)
{
    const Profile *const profile = rows->profile;
    Inclusive inclusive =
        inclusive_of_groups(profile, (Grouping){rows->function_rows, rows->rows.count});
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const RowId row = rows->function_rows[id];
        memcpy(cost_row(&rows->row_costs, row), cost_row(&inclusive.costs, row),
               profile->events.count * sizeof(Cost));
    }
    inclusive_free(&inclusive);
}

/* The row of an inlined file counts a call that recurses through it at each level, but it is a part
 * of its functions. */
static void cap_inlined_rows(Rows *rows)
{
    const Profile *const profile = rows->profile;
    CostTable ceilings = {.width = profile->events.count};
    cost_table_extend(&ceilings, rows->rows.count);
    RowId *const counted =
        mem_alloc(rows->rows.count, sizeof *counted); /* 1 more than the last one added */
    for (FunctionId id = 0; id < profile->functions.count; id++)
        counted[rows->function_rows[id]] = NO_ID; /* it is a function's own */
    for (size_t id = 0; id < profile->positions.count; id++) {
        const Position *const position = &profile->positions.items[id];
        const RowId part = row_at(rows, position->function, position->place.file);
        const RowId whole = rows->function_rows[position->function];
        if (counted[part] != NO_ID && counted[part] != whole + 1) {
            costs_add(cost_row(&ceilings, part), cost_row(&rows->row_costs, whole), ceilings.width);
            counted[part] = whole + 1;
        }
    }
    for (RowId id = 0; id < rows->rows.count; id++)
        for (size_t event = 0; counted[id] && counted[id] != NO_ID && event < ceilings.width;
             event++)
            cost_row(&rows->row_costs, id)[event] =
                MIN(cost_row(&rows->row_costs, id)[event], cost_row(&ceilings, id)[event]);
    free(counted);
    cost_table_free(&ceilings);
}

/* A function that is called costs what its calls did; any other, its own costs and its calls'. */
void rows_make_inclusive(Rows *rows, const Cost *total)
{
    const Profile *const profile = rows->profile;
    bool *const called = mem_alloc(rows->rows.count, sizeof *called);
    VEC_EACH (edge, &profile->edges) {
        const RowId callee = rows->function_rows[edge->callee];
        if (callee == rows->function_rows[edge->caller] || called[callee])
            continue;
        called[callee] = true;
        rows->rows.items[callee].given = 0;
        memset(cost_row(&rows->row_costs, callee), 0, profile->events.count * sizeof(Cost));
    }
    for (size_t id = 0; id < profile->sites.count; id++) {
        const Site *const site = &profile->sites.items[id];
        const Edge *const edge = &profile->edges.items[site->edge];
        const RowId callee = rows->function_rows[edge->callee];
        const RowId caller = row_at(rows, edge->caller, site->place.file);
        /* A direct recursion lies within the outer call. It is still news to the row of an inlined
         * file, which that call does not reach. */
        if (callee != rows->function_rows[edge->caller])
            add_to_row(rows, callee, site_amount(profile, id));
        if (!called[caller] && caller != callee)
            add_to_row(rows, caller, site_amount(profile, id));
    }
    free(called);
    if (profile_extension(profile) > 0) {
        take_recorded_costs(rows);
        cap_inlined_rows(rows);
    }
    cap_rows(rows, total);
}

int rows_compare_names(const Rows *rows, RowId a, RowId b)
{
    const Row *const left = &rows->rows.items[a];
    const Row *const right = &rows->rows.items[b];
    if (left->file == right->file)
        return strcmp(left->name, right->name);
    size_t i = 0;
    while (left->file[i] == right->file[i])
        i++;
    const int left_byte = left->file[i] ? (unsigned char)left->file[i] : ':';
    const int right_byte = right->file[i] ? (unsigned char)right->file[i] : ':';
    if (left_byte != right_byte)
        return left_byte - right_byte;

    /* One file's name goes on with a colon where the other ends. */
    char *const left_text = mem_printf("%s:%s", left->file, left->name);
    char *const right_text = mem_printf("%s:%s", right->file, right->name);
    const int order = strcmp(left_text, right_text);
    free(left_text);
    free(right_text);
    return order ? order : strcmp(left->file, right->file);
}

int rows_compare_pairs(const Rows *rows, const Columns *columns, uint32_t a, uint32_t b)
{
    const Pair *const left = &rows->pairs.items[a];
    const Pair *const right = &rows->pairs.items[b];
    int order = columns_compare(columns, pair_amount(rows, a), pair_amount(rows, b));
    if (order == 0)
        order = rows_compare_names(rows, left->callee, right->callee);
    return order ? order : rows_compare_names(rows, left->caller, right->caller);
}
