/* A timeline for a terminal, a log or a comment. */
#include "history/series/formats.h"

#include "base/number.h"
#include "diff/change.h"

enum { MOST_DRIFTING = 5, MOST_NAMES = 5 };

/* The function that moved most in the step's direction; "" if there is none. */
static const char *main_function(const Step *step, bool grew)
{
    const json_t *const functions = json_object_get(step->verdict, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *const row = json_array_get(functions, i);
        const char *const name = json_string_value(json_object_get(row, "name"));
        if (name && (json_integer_value(json_object_get(row, "delta")) > 0) == grew)
            return name;
    }
    return "";
}

static void add_step(Table *table, const Timeline *timeline, const Track *track, const Step *step)
{
    const Commit *const commit = &timeline->commits->items[step->commit];
    const Series *const series = track_step_series(track, step);
    const int64_t before = series->counts[step->base], after = series->counts[step->commit];
    const bool grew = step_is_regression(step);
    table_printf(table, SHORT_ID "%s", commit->id, step->commit - step->base > 1 ? "*" : "");
    table_count(table, (uint64_t)after);
    if (step_is_break(step))
        table_text(table, STATUS_BREAK);
    else if (series == track->series.items)
        table_change(table, cost_percent(before, after));
    else
        table_printf(table, "%s %s", series->metric,
                     number_change(cost_percent(before, after)).text);
    table_tone(table, step_is_break(step) ? TONE_WARN : grew ? TONE_BAD : TONE_GOOD);
    table_text(table, main_function(step, grew));
    table_text(table, commit->subject);
}

static void write_steps(const Timeline *timeline, const Track *track, Document *document)
{
    document_heading(document, 2, TONE_STRONG, "%s", track->name);
    Table *const table = table_new();
    table_column(table, "Commit", NULL, COLUMN_TEXT);
    table_column(table, "Count", NULL, COLUMN_NUMBER);
    table_column(table, "Change", NULL, COLUMN_NUMBER);
    table_column(table, "Function", NULL, COLUMN_NAME);
    table_column(table, "Subject", NULL, COLUMN_NAME);
    bool has_gap = false;
    VEC_EACH (step, &track->steps) {
        add_step(table, timeline, track, step);
        has_gap |= step->commit - step->base > 1;
    }
    document_table(document, table);
    if (has_gap)
        document_sentence(document, TONE_DIM, "* or a commit just before it, which has no count");
}

/* One cause tends to break every series. */
static void write_breaks(const Timeline *timeline, Document *document)
{
    Interner sentences = {0};
    VEC_EACH (track, &timeline->tracks) {
        VEC_EACH (step, &track->steps) {
            const char *const reason =
                json_string_value(json_array_get(json_object_get(step->verdict, "reasons"), 0));
            if (!step_is_break(step) || !reason)
                continue;
            char *const sentence = mem_printf("Break at " SHORT_ID ". %s",
                                              timeline->commits->items[step->commit].id, reason);
            intern_string(&sentences, sentence);
            free(sentence);
        }
    }
    VEC_EACH (sentence, &sentences.strings)
        document_sentence(document, TONE_WARN, "%s", *sentence);
    interner_free(&sentences);
}

static void write_gaps(const Timeline *timeline, Document *document)
{
    const Commit *const commits = timeline->commits->items;
    for (size_t i = 0; i < timeline->commits->count; i++)
        if (timeline->errors[i])
            document_sentence(document, TONE_WARN, "Skipped " SHORT_ID ": %s", commits[i].id,
                              timeline->errors[i]);
    VEC_EACH (track, &timeline->tracks)
        if (track->failures)
            document_sentence(document, TONE_WARN,
                              "%s failed at %s commit%s, last at " SHORT_ID ": %s", track->name,
                              number_count(track->failures).text, track->failures == 1 ? "" : "s",
                              commits[track->last_failed].id, track->failure);
    if (timeline->missing)
        document_sentence(document, TONE_WARN, "The store lacks %s of the commits.",
                          number_count(timeline->missing).text);
}

static double drift_percent(const Track *track)
{
    const Series *const series = track_series(track, track->judged);
    return series->first ? 100.0 * (double)series->drift / (double)series->first
                         : cost_percent(0, series->drift);
}

static Table *new_overview(void)
{
    static const char *const titles[] = {"First", "Last", "Change", "Steps", "Drift"};
    Table *const table = table_new();
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(table, titles[i], NULL, COLUMN_NUMBER);
    table_column(table, "Benchmark", NULL, COLUMN_NAME);
    return table;
}

static void add_overview(Table *table, const Track *track)
{
    const Series *const series = track_series(track, track->judged);
    size_t breaks = 0;
    VEC_EACH (step, &track->steps)
        breaks += step_is_break(step);
    table_count(table, (uint64_t)series->first);
    table_count(table, (uint64_t)series->last);
    if (breaks)
        table_text(table, STATUS_BREAK);
    else
        table_change(table, cost_percent(series->first, series->last));
    table_count(table, track->steps.count - breaks);
    table_change(table, drift_percent(track));
    table_tone(table, track->has_drifted ? TONE_BAD : TONE_DIM);
    if (series == track->series.items)
        table_text(table, track->name);
    else
        table_printf(table, "%s (%s)", track->name, series->metric);
}

typedef VEC(const Track *) Tracks;

static int by_drift(const void *left, const void *right)
{
    const Track *const a = *(const Track *const *)left, *const b = *(const Track *const *)right;
    return drift_percent(a) != drift_percent(b) ? COMPARE(drift_percent(b), drift_percent(a))
                                                : strcmp(a->name, b->name);
}

/* The worst first. Free `items`. */
static Tracks find_drifted(const Timeline *timeline)
{
    Tracks drifted = {0};
    VEC_EACH (track, &timeline->tracks)
        if (track->has_drifted)
            VEC_PUSH(&drifted, track);
    VEC_SORT(&drifted, by_drift);
    return drifted;
}

static void write_drifted(const Timeline *timeline, Document *document)
{
    Tracks drifted = find_drifted(timeline);
    StrVec names = {0};
    VEC_EACH (track, &drifted)
        strvec_add(&names, "%s", (*track)->name);
    char *const list = strvec_list_some(&names, MOST_NAMES);
    if (drifted.count)
        document_sentence(document, TONE_BAD,
                          "Changes that each passed add up to more than the threshold in %s.",
                          list);
    free(list);
    strvec_free(&names);
    free(drifted.items);
}

void timeline_write_document(const Timeline *timeline, Document *document)
{
    const Commits *const commits = timeline->commits;
    const Commit *const first = commits->items, *const last = first + commits->count - 1;
    VEC_EACH (track, &timeline->tracks)
        if (track->steps.count)
            write_steps(timeline, track, document);
    document_heading(document, 1, TONE_STRONG,
                     "%s commit%s, from " SHORT_ID " (%s) to " SHORT_ID " (%s)",
                     number_count(commits->count).text, commits->count == 1 ? "" : "s", first->id,
                     first->date, last->id, last->date);
    write_gaps(timeline, document);
    write_breaks(timeline, document);
    write_drifted(timeline, document);
    Table *const table = new_overview();
    VEC_EACH (track, &timeline->tracks)
        if (track->series.count)
            add_overview(table, track);
    document_table(document, table);
}

void timeline_write_drift(const Timeline *timeline, Document *document)
{
    const Commits *const commits = timeline->commits;
    Tracks drifted = find_drifted(timeline);
    document_sentence(document, drifted.count ? TONE_BAD : TONE_PLAIN,
                      "Over %s counted commit%s up to " SHORT_ID ", %s.",
                      number_count(timeline->counted).text, timeline->counted == 1 ? "" : "s",
                      commits->items[commits->count - 1].id,
                      drifted.count ? "changes that each passed add up to more than the threshold"
                                    : "no benchmark has drifted past its threshold");
    if (drifted.count) {
        Table *const table = new_overview();
        for (size_t i = 0; i < drifted.count && i < MOST_DRIFTING; i++)
            add_overview(table, drifted.items[i]);
        document_table(document, table);
    }
    if (drifted.count > MOST_DRIFTING)
        document_sentence(document, TONE_DIM, "(%zu more not listed)",
                          drifted.count - MOST_DRIFTING);
    free(drifted.items);
}
