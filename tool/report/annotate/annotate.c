#include "report/annotate/annotate.h"

#include "base/text.h"
#include "profile/code.h"
#include "report/annotate/block_table.h"
#include "report/annotate/function_table.h"
#include "report/annotate/listing.h"
#include "report/source_search.h"

#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 18 };

unsigned annotate_needs(const AnnotateOptions *options)
{
    return KEEP_LINES | (options->blocks ? KEEP_BLOCKS : 0) |
           (options->inclusive ? KEEP_STACKS : 0);
}

/* Of several parts, the page quotes only what all of them say. */
static void print_descriptions(const Profile *profile, FILE *stream)
{
    uint32_t *const parts_with = mem_alloc(profile->strings.strings.count, sizeof *parts_with);
    for (uint32_t part = 0; part < profile->parts.count; part++)
        VEC_EACH (description, &profile->parts.items[part].descriptions)
            if (parts_with[interned_number(*description)] == part)
                parts_with[interned_number(*description)]++;
    VEC_EACH (description, &profile->parts.items[0].descriptions)
        if (parts_with[interned_number(*description)] == profile->parts.count &&
            !starts_with(*description, "Option:"))
            fprintf(stream, "%s\n", *description);
    free(parts_with);
}

static void print_label(FILE *stream, const char *label)
{
    fprintf(stream, "%-*s", LABEL_WIDTH, label);
}

static void print_target(const Profile *profile, FILE *stream)
{
    const Part *const part = &profile->parts.items[0];
    print_label(stream, "Profiled target:");
    fputs(*part->command ? part->command : "(unknown)", stream);
    if (profile->parts.count > 1) {
        bool one_process = *part->pid;
        VEC_EACH (other, &profile->parts)
            one_process &= other->pid == part->pid;
        if (one_process)
            fprintf(stream, " (PID %s, %zu parts)", part->pid, profile->parts.count);
        else
            fprintf(stream, " (%zu parts)", profile->parts.count);
    } else if (*part->pid) {
        fprintf(stream, " (PID %s%s%s%s%s)", part->pid, *part->number ? ", part " : "",
                part->number, *part->thread ? ", thread " : "", part->thread);
    }
    putc('\n', stream);
}

/* Prints the words after the label, and frees them. */
static void print_words(FILE *stream, const char *label, StrVec *words, const char *separator)
{
    char *const text = strvec_join_and_free(words, separator);
    print_label(stream, label);
    fprintf(stream, "%s\n", text);
    free(text);
}

static void print_settings(const Columns *columns, const AnnotateOptions *options)
{
    static const char below[] = "\n                  ";
    FILE *const stream = columns->stream;
    const Event *const events = columns->profile->events.items;
    StrVec words = {0};
    VEC_EACH (event, &columns->profile->events)
        strvec_add(&words, "%s", event->name);
    print_words(stream, "Events recorded:", &words, " ");
    VEC_EACH (column, &columns->shown)
        strvec_add(&words, "%s", events[column->event].name);
    print_words(stream, "Events shown:", &words, " ");
    VEC_EACH (key, &columns->keys)
        strvec_add(&words, "%s", events[key->event].name);
    print_words(stream, "Event sort order:", &words, " ");
    VEC_EACH (key, &columns->keys)
        strvec_add(&words, "%s", key->threshold_text);
    print_words(stream, "Thresholds:", &words, " ");
    strvec_extend(&words, &options->includes);
    print_words(stream, "Include dirs:", &words, below);
    strvec_extend(&words, &options->sources);
    VEC_SORT(&words, compare_strings);
    print_words(stream, "User annotated:", &words, below);
    print_label(stream, "Auto-annotation:");
    fputs(options->automatic ? "on\n\n" : "off\n\n", stream);
}

static void print_preamble(const Columns *columns, const AnnotateOptions *options)
{
    FILE *const stream = columns->stream;
    const Part *const part = &columns->profile->parts.items[0];
    print_rule(stream);
    fprintf(stream, "Profile data file '%s'", part->path);
    if (*part->creator)
        fprintf(stream, " (creator: %s)", part->creator);
    putc('\n', stream);
    print_rule(stream);
    print_descriptions(columns->profile, stream);
    print_target(columns->profile, stream);
    print_settings(columns, options);
}

static void print_totals(Columns *columns, const Rows *rows)
{
    Amount total = {columns->total, 0};
    VEC_EACH (part, &columns->profile->parts)
        total.given = total.given > part->stated ? total.given : part->stated;
    const bool calculated = total.given == 0;
    if (calculated)
        VEC_EACH (row, &rows->rows)
            total.given = total.given > row->given ? total.given : row->given;
    for (uint32_t event = total.given; event < columns->profile->events.count; event++)
        if (columns->total[event] != 0)
            total.given = event + 1;

    columns_reset(columns);
    columns_fit(columns, total);
    columns_print_heading(columns, "");
    columns_print(columns, total);
    fprintf(columns->stream, "PROGRAM TOTALS%s\n\n", calculated ? " (calculated)" : "");
}

static bool check_options(const Profile *profile, const AnnotateOptions *options, Error *error)
{
    if (options->blocks &&
        (profile->blocks.count == 0 || profile_find_event(profile, "Ir") == NO_ID))
        return error_no_blocks(error, profile);
    VEC_EACH (name, &options->sources) {
        Source source;
        if (!source_load(&source, *name, &options->includes))
            return error_set(error,
                             "the source %s is not a regular file that can be read, here or in "
                             "a folder given with --include",
                             *name);
        free(source.text);
    }
    return true;
}

static void print_page(Columns *columns, const AnnotateOptions *options)
{
    Rows rows = rows_make(columns->profile, options->folder);
    print_preamble(columns, options);
    print_totals(columns, &rows);
    if (options->inclusive)
        rows_make_inclusive(&rows, columns->total);
    bool *const listed = mem_alloc(rows.files.strings.count, sizeof *listed);
    functions_print(&rows, columns, options, listed);
    if (options->blocks)
        blocks_print(&rows, columns);
    listings_print(&rows, columns, options, listed);
    free(listed);
    rows_free(&rows);
}

bool annotate_print(const Profile *profile, const AnnotateOptions *options, FILE *stream,
                    Error *error)
{
    Columns columns;
    const bool good = columns_choose(&columns, profile, options, stream, error) &&
                      check_options(profile, options, error);
    if (good)
        print_page(&columns, options);
    columns_free(&columns);
    return good;
}
