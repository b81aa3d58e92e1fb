#include "report/annotate/listing.h"

#include "base/number.h"
#include "report/source_search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What one line of a file cost, over all functions. */
typedef struct {
    uint32_t number;
    uint32_t given;
} Line;

typedef struct {
    Rows *rows;
    Columns *columns;
    const AnnotateOptions *options;
    Groups positions; /* by the interned number of the rows' file; made when first needed */
    Groups sites;
    Cost *printed; /* the sum of the lines shown */
    uint32_t printed_given;
    bool printed_any;
} Listings;

/* One file, on its way out. */
typedef struct {
    const char *name;
    Source source;
    const char *text; /* from the start of line `number` */
    uint64_t number;
    VEC(Line) lines;
    CostTable costs;
    size_t next_line;
    const uint32_t *next_site; /* in order of line, then of pair */
    const uint32_t *last_site;
} File;

static uint32_t file_number(const Rows *rows, const char *file)
{
    return interned_number(rows->short_files[interned_number(file)]);
}

static uint32_t file_of_position(const void *context, uint32_t id)
{
    const Rows *const rows = context;
    return file_number(rows, rows->profile->positions.items[id].place.file);
}

static uint32_t file_of_site(const void *context, uint32_t id)
{
    const Rows *const rows = context;
    return file_number(rows, rows->profile->sites.items[id].place.file);
}

static void group_by_file(Listings *listings)
{
    Rows *const rows = listings->rows;
    if (listings->positions.first)
        return;
    rows_pair_up(rows);
    const size_t files = rows->files.strings.count;
    listings->positions =
        groups_make(rows->profile->positions.count, files, file_of_position, rows);
    listings->sites = groups_make(rows->profile->sites.count, files, file_of_site, rows);
}

static int compare_positions(const void *left, const void *right, void *positions)
{
    const uint32_t a = ((const Position *)positions)[*(const uint32_t *)left].place.line;
    const uint32_t b = ((const Position *)positions)[*(const uint32_t *)right].place.line;
    return COMPARE(a, b);
}

static int compare_sites(const void *left, const void *right, void *context)
{
    const Listings *const listings = context;
    const Rows *const rows = listings->rows;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const uint32_t line_a = rows->profile->sites.items[a].place.line;
    const uint32_t line_b = rows->profile->sites.items[b].place.line;
    if (line_a != line_b)
        return COMPARE(line_a, line_b);
    return rows_compare_pairs(rows, listings->columns, rows->site_pairs[a], rows->site_pairs[b]);
}

static Amount line_amount(const File *file, size_t at)
{
    return (Amount){cost_row(&file->costs, at), file->lines.items[at].given};
}

static void gather(Listings *listings, File *file)
{
    const Profile *const profile = listings->rows->profile;
    const uint32_t group = interned_number(file->name);
    group_sort(&listings->positions, group, compare_positions, profile->positions.items);
    GROUP_EACH (at, &listings->positions, group) {
        const Position *const position = &profile->positions.items[*at];
        if (file->lines.count == 0 ||
            file->lines.items[file->lines.count - 1].number != position->place.line) {
            VEC_PUSH(&file->lines, (Line){.number = position->place.line});
            cost_table_extend(&file->costs, 1);
        }
        const size_t last = file->lines.count - 1;
        amount_add(cost_row(&file->costs, last), &file->lines.items[last].given,
                   position_amount(profile, *at));
    }
    group_sort(&listings->sites, group, compare_sites, listings);
    file->next_site = listings->sites.items + listings->sites.first[group];
    file->last_site = file->next_site + group_size(&listings->sites, group);
}

/* Prints the calls of the current line, a row for each pair. */
static void print_calls(const Listings *listings, File *file)
{
    const Rows *const rows = listings->rows;
    const Site *const sites = rows->profile->sites.items;
    while (file->next_site < file->last_site && sites[*file->next_site].place.line < file->number)
        file->next_site++;
    while (file->next_site < file->last_site &&
           sites[*file->next_site].place.line == file->number) {
        const uint32_t pair = rows->site_pairs[*file->next_site];
        Cost *const costs = mem_alloc(file->costs.width, sizeof *costs);
        uint32_t given = 0;
        int64_t calls = 0;
        do {
            const uint32_t id = *file->next_site++;
            calls += sites[id].calls;
            amount_add(costs, &given, site_amount(rows->profile, id));
        } while (file->next_site < file->last_site && rows->site_pairs[*file->next_site] == pair &&
                 sites[*file->next_site].place.line == file->number);

        const Row *const callee = &rows->rows.items[rows->pairs.items[pair].callee];
        columns_print(listings->columns, (Amount){costs, given});
        fprintf(listings->columns->stream, "=> %s:%s (%sx)\n", callee->file, callee->name,
                number_count((uint64_t)calls).text);
        free(costs);
    }
}

/* Prints lines `first` to `last`. Returns false if the file ends before that. */
static bool print_range(Listings *listings, File *file, uint64_t first, uint64_t last)
{
    static const char marker[] = "-- line %" PRIu64 " ----------------------------------------\n";
    FILE *const stream = listings->columns->stream;
    const char *const end = file->source.text + file->source.size;
    if (first > 1)
        fprintf(stream, marker, first);
    for (; file->number <= last; file->number++) {
        const char *const start = file->text;
        if (start == end)
            return false;
        const char *const newline = memchr(start, '\n', (size_t)(end - start));
        file->text = newline ? newline + 1 : end;
        if (file->number < first)
            continue;

        Amount amount = {0};
        if (file->next_line < file->lines.count &&
            file->lines.items[file->next_line].number == file->number)
            amount = line_amount(file, file->next_line++);
        amount_add(listings->printed, &listings->printed_given, amount);
        columns_print(listings->columns, amount);
        fwrite(start, 1, (size_t)(file->text - start), stream);
        print_calls(listings, file);
    }
    fprintf(stream, marker, last);
    return true;
}

static void print_ranges(Listings *listings, File *file)
{
    const uint64_t context = MIN(listings->options->context, UINT32_MAX);
    const Line *const lines = file->lines.items;
    bool more = true;
    while (more && file->next_line < file->lines.count) {
        size_t at = file->next_line;
        const uint64_t first = lines[at].number > context ? lines[at].number - context : 1;
        while (at + 1 < file->lines.count && lines[at + 1].number - lines[at].number <= 2 * context)
            at++;
        more = print_range(listings, file, first, lines[at].number + context);
    }
}

static void print_costs(Listings *listings, File *file)
{
    Columns *const columns = listings->columns;
    FILE *const stream = columns->stream;
    const time_t profile_time = listings->options->profile_time;
    if (profile_time != 0 && file->source.modified > profile_time)
        fprintf(stream,
                "!! %s%s changed after the profile was written; costs may stand at the wrong "
                "lines.\n\n",
                file->source.folder, file->name);

    columns_reset(columns);
    for (size_t at = 0; at < file->lines.count; at++)
        columns_fit(columns, line_amount(file, at));
    columns_print_names(columns, "");
    putc('\n', stream);

    const bool has_line_zero = file->lines.count > 0 && file->lines.items[0].number == 0;
    file->next_line = has_line_zero;
    print_ranges(listings, file);
    for (size_t at = file->next_line; at < file->lines.count; at++) {
        columns_print(columns, line_amount(file, at));
        fprintf(stream, "<bogus line %" PRIu32 ">\n", file->lines.items[at].number);
    }
    if (file->next_line < file->lines.count)
        fprintf(stream,
                "\n!! %s is shorter than the profile says: is it the version that was built?\n",
                file->name);
    putc('\n', stream);
    if (has_line_zero) {
        columns_print(columns, line_amount(file, 0));
        fprintf(stream, "<counts for unidentified lines in %s>\n\n", file->name);
    }
    listings->printed_any = true;
}

/* Returns false if the file cannot be read. */
static bool print_file(Listings *listings, const char *name, bool in_profile)
{
    FILE *const stream = listings->columns->stream;
    File file = {.name = name, .number = 1, .costs.width = listings->rows->row_costs.width};
    if (!source_load(&file.source, name, &listings->options->includes))
        return false;
    file.text = file.source.text;
    print_rule(stream);
    fprintf(stream, "-- %s-annotated source: %s%s%s\n",
            strvec_contains(&listings->options->sources, name) ? "User" : "Auto",
            file.source.folder, *file.source.folder ? " + " : "", name);
    print_rule(stream);
    if (in_profile) {
        group_by_file(listings);
        gather(listings, &file);
        print_costs(listings, &file);
    } else {
        fprintf(stream, "!! The profile has no costs for a file named exactly %s\n\n", name);
    }
    free(file.source.text);
    free(file.lines.items);
    cost_table_free(&file.costs);
    return true;
}

static void print_missing(const char *const *names, size_t count, FILE *stream)
{
    if (count == 0)
        return;
    print_rule(stream);
    fputs("Source files not found (--include=FOLDER says where else to look):\n", stream);
    print_rule(stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "  %s\n", names[i]);
    putc('\n', stream);
}

static void print_sum(const Listings *listings)
{
    const Amount sum = {listings->printed, listings->printed_given};
    columns_reset(listings->columns);
    columns_fit(listings->columns, sum);
    columns_print_heading(listings->columns, "");
    columns_print_capped(listings->columns, sum, 100);
    fputs("events annotated\n\n", listings->columns->stream);
}

void listings_print(Rows *rows, Columns *columns, const AnnotateOptions *options,
                    const bool *listed)
{
    const size_t listable = rows->files.strings.count;
    VEC(const char *) names = {0};

    for (size_t i = 0; options->automatic && i < listable; i++) {
        const char *const name = rows->files.strings.items[i];
        if (listed[i] && !name_is_unknown(name) && !strvec_contains(&options->sources, name))
            VEC_PUSH(&names, name);
    }
    VEC_EACH (source, &options->sources)
        VEC_PUSH(&names, intern_string(&rows->files, *source));
    VEC_SORT(&names, compare_strings);

    bool *const has_code = mem_alloc(rows->files.strings.count, sizeof *has_code);
    VEC_EACH (row, &rows->rows)
        has_code[interned_number(row->file)] |= row->has_code;

    Listings listings = {.rows = rows,
                         .columns = columns,
                         .options = options,
                         .printed = mem_alloc(rows->row_costs.width, sizeof(Cost))};
    size_t missing = 0;
    for (size_t i = 0; i < names.count; i++)
        if (!print_file(&listings, names.items[i], has_code[interned_number(names.items[i])]))
            names.items[missing++] = names.items[i];
    print_missing(names.items, missing, columns->stream);
    if (listings.printed_any)
        print_sum(&listings);
    free(has_code);
    free(names.items);
    free(listings.printed);
    groups_free(&listings.positions);
    groups_free(&listings.sites);
}
