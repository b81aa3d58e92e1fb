#include "render/change_table.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE_COLUMNS_WIDTH = 130, NUMBER_WIDTH = 10, MOST_FOLDED = 200 };

const char *change_status(const Change *change)
{
    return !change->on[SIDE_BASE] ? "new" : !change->on[SIDE_CANDIDATE] ? "removed" : "changed";
}

void changes_add_columns(Table *table)
{
    static const char *const titles[] = {"Base", "Candidate", "Delta", "Change"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(table, titles[i], NULL, COLUMN_NUMBER);
    table_reserve_width(table, COUNT_OF(titles) * NUMBER_WIDTH);
}

void changes_add_cells(Table *table, const Change *change)
{
    for (Side side = 0; side < SIDES; side++) {
        if (!change->on[side])
            table_blank(table);
        else if (change->cost[side] < 0)
            table_delta(table, change->cost[side]);
        else
            table_count(table, (uint64_t)change->cost[side]);
    }
    const Cost delta = change_delta(change);
    const Tone tone = delta > 0 ? TONE_BAD : delta < 0 ? TONE_GOOD : TONE_DIM;
    table_delta(table, delta);
    table_tone(table, tone);
    if (change->on[SIDE_BASE] && change->on[SIDE_CANDIDATE])
        table_change(table, cost_percent(change->cost[SIDE_BASE], change->cost[SIDE_CANDIDATE]));
    else
        table_text(table, change_status(change));
    table_tone(table, tone);
}

static void add_calls(Table *table, const Change *change)
{
    const Number base = number_count((uint64_t)change->calls[SIDE_BASE]);
    const Number candidate = number_count((uint64_t)change->calls[SIDE_CANDIDATE]);
    if (!change->on[SIDE_CANDIDATE])
        table_text(table, base.text);
    else if (!change->on[SIDE_BASE] || change->calls[SIDE_BASE] == change->calls[SIDE_CANDIDATE])
        table_text(table, candidate.text);
    else
        table_printf(table, "%s → %s", base.text, candidate.text);
}

static char *line_label(const Change *change)
{
    const uint32_t was = change->line[SIDE_BASE], is = change->line[SIDE_CANDIDATE];
    const char *const file = change->project_file ? change->project_file
                             : *change->file      ? change->file
                                                  : UNKNOWN_NAME;
    if (was && is && was != is)
        return mem_printf("%s:%u (was %u)", file, is, was);
    return was || is ? mem_printf("%s:%u", file, is ? is : was) : mem_printf("%s (no line)", file);
}

/* The file, or the object where the file is not known. */
static const char *home_of(const Function *function)
{
    return name_is_unknown(function->file) ? function->object : function->file;
}

static uint32_t latest_line(const Change *change)
{
    return change->line[change_shown_side(change)];
}

static char *function_label(const Change *change, bool whole_path)
{
    const char *const name = change->function->name, *const home = home_of(change->function);
    const char *const shown = whole_path ? home : basename(home);
    if (name_is_unknown(home))
        return mem_strdup(name);
    return latest_line(change) ? mem_printf("%s (%s:%u)", name, shown, latest_line(change))
                               : mem_printf("%s (%s)", name, shown);
}

/* Labels the rows. Those that would look alike get their whole paths. For free(), each and all. */
static char **row_labels(const Changes *changes, size_t count)
{
    char **const labels = mem_alloc(count, sizeof *labels);
    uint32_t *const first_row = mem_alloc(count, sizeof *first_row);
    Interner seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Change *const change = &changes->items[i];
        labels[i] = change->file ? line_label(change) : function_label(change, false);
        const size_t known = seen.strings.count;
        const uint32_t number = intern_number(&seen, labels[i]);
        if (number == known) {
            first_row[number] = i;
        } else if (!change->file) {
            const uint32_t alike[] = {first_row[number], i};
            for (size_t k = 0; k < COUNT_OF(alike); k++) {
                free(labels[alike[k]]);
                labels[alike[k]] = function_label(&changes->items[alike[k]], true);
            }
        }
    }
    interner_free(&seen);
    free(first_row);
    return labels;
}

/* Which of the optional columns a table has. */
typedef struct {
    bool calls, inlined, text;
} Extras;

static void add_optional(Table *table, bool has_column, const char *text)
{
    if (has_column && text && *text)
        table_text(table, text);
    else if (has_column)
        table_blank(table);
}

static void add_rest(Table *table, const Changes *changes, size_t shown, ChangeLayout layout,
                     Extras has)
{
    if (layout.overlapping) {
        for (int i = 0; i < 4; i++)
            table_blank(table);
    } else {
        Change rest = {.on = {true, true}};
        for (size_t i = shown; i < changes->count; i++)
            for (Side side = 0; side < SIDES; side++)
                rest.cost[side] += changes->items[i].cost[side];
        changes_add_cells(table, &rest);
    }
    add_optional(table, has.calls, NULL);
    table_more(table, changes->count - shown);
    add_optional(table, has.inlined, NULL);
    add_optional(table, has.text, NULL);
}

/* Up to `folded` rows past the limit follow the one that sums them up. */
static Table *make_table(const Changes *changes, ChangeLayout layout, size_t folded, bool is_narrow)
{
    const size_t shown = rows_shown(changes->count, layout.limit ? layout.limit + folded : 0);
    Extras has = {0};
    for (size_t i = 0; i < shown; i++) {
        has.calls |= changes->items[i].calls[SIDE_BASE] || changes->items[i].calls[SIDE_CANDIDATE];
        has.inlined |= !is_narrow && changes->items[i].inlined != NULL;
        has.text |= !is_narrow && changes->items[i].text != NULL;
    }

    Table *const table = table_new();
    changes_add_columns(table);
    if (has.calls)
        table_column(table, "Calls", NULL, COLUMN_NUMBER);
    table_column(table, layout.title, NULL, COLUMN_NAME);
    if (has.inlined)
        table_column(table, "Inlined", NULL, COLUMN_NAME);
    if (has.text)
        table_column(table, "Source", NULL, COLUMN_CODE);
    char **const labels = row_labels(changes, shown);
    for (size_t i = 0; i < shown; i++) {
        if (i && i == layout.limit) {
            add_rest(table, changes, i, layout, has);
            table_fold(table);
        }
        changes_add_cells(table, &changes->items[i]);
        if (has.calls)
            add_calls(table, &changes->items[i]);
        table_text(table, labels[i]);
        add_optional(table, has.inlined, changes->items[i].inlined);
        add_optional(table, has.text, changes->items[i].text);
        free(labels[i]);
    }
    free(labels);
    if (shown < changes->count)
        add_rest(table, changes, shown, layout, has);
    return table;
}

/* A table in a terminal that has no room for columns of source. */
typedef struct {
    const Change *rows;
    size_t count;
    Terminal terminal;
} NarrowTable;

static void write_under_row(void *context, size_t row, FILE *out)
{
    const NarrowTable *const table = context;
    const Change *const change = row < table->count ? &table->rows[row] : NULL;
    if (!change || (!change->inlined && !change->text))
        return;
    char *const name =
        text_shorten_name(change->inlined ? change->inlined : "", table->terminal.width / 2);
    char *const whole =
        mem_printf("    %s%s%s%s", *name ? "in " : "", name, *name && change->text ? ": " : "",
                   change->text ? change->text : "");
    char *const safe = escape_copy(ESCAPE_TERMINAL, whole);
    char *const line = text_cut(safe, table->terminal.width);
    fprintf(out, "%s%s%s\n", tone_begin(table->terminal, TONE_DIM), line,
            tone_end(table->terminal, TONE_DIM));
    free(line);
    free(safe);
    free(whole);
    free(name);
}

void changes_write(Document *document, const Changes *changes, ChangeLayout layout)
{
    if (!changes->count)
        return;
    const size_t width = document->terminal.width;
    const bool is_narrow = document->format == FORMAT_TEXT && width && width < SOURCE_COLUMNS_WIDTH;
    NarrowTable narrow = {changes->items, rows_shown(changes->count, layout.limit),
                          document->terminal};
    document->after_row = is_narrow ? write_under_row : NULL;
    document->context = &narrow;
    document_table(
        document,
        make_table(changes, layout, document->format == FORMAT_HTML ? MOST_FOLDED : 0, is_narrow));
    document->after_row = NULL;
    document->context = NULL;
}

json_t *costs_json(Cost base, Cost candidate)
{
    const double percent = cost_percent(base, candidate);
    return json_pack("{sI sI sI so}", "base", (json_int_t)base, "candidate", (json_int_t)candidate,
                     "delta", (json_int_t)cost_delta(base, candidate), "percent",
                     isfinite(percent) ? json_real(percent) : json_null());
}

static json_t *line_json(const Change *change, Side side)
{
    return change->on[side] ? json_integer(change->line[side]) : json_null();
}

json_t *change_json(const Change *change)
{
    const Function *const function = change->function;
    json_t *const row =
        change->file
            ? json_pack("{so so so}", "file", escape_json(change->file), "base_line",
                        line_json(change, SIDE_BASE), "candidate_line",
                        line_json(change, SIDE_CANDIDATE))
            : json_pack("{so so so sI sI}", "name", escape_json(function->name), "file",
                        escape_json(function->file), "object", escape_json(function->object),
                        "base_calls", (json_int_t)change->calls[SIDE_BASE], "candidate_calls",
                        (json_int_t)change->calls[SIDE_CANDIDATE]);
    if (!change->file && latest_line(change))
        json_object_set_new(row, "line", json_integer(latest_line(change)));
    const char *const optional[][2] = {{"project_file", change->project_file},
                                       {"inlined", change->inlined},
                                       {"text", change->text}};
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i][1])
            json_object_set_new(row, optional[i][0], escape_json(optional[i][1]));
    json_object_set_new(row, "status", json_string(change_status(change)));
    json_t *const costs = costs_json(change->cost[SIDE_BASE], change->cost[SIDE_CANDIDATE]);
    json_object_update(row, costs);
    json_decref(costs);
    return row;
}

json_t *changes_json(const Changes *changes, size_t limit)
{
    json_t *const rows = json_array();
    for (size_t i = 0; i < rows_shown(changes->count, limit); i++)
        json_array_append_new(rows, change_json(&changes->items[i]));
    return rows;
}
