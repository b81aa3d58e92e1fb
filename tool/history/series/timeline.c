#include "history/series/timeline.h"

#include "base/number.h"
#include "diff/change.h"
#include "history/series/commit_store.h"

#include <sys/param.h>

enum { MAX_POINTS = 50 * 1000 * 1000 };

#define NOT_SHOWN SIZE_MAX

typedef struct {
    size_t base;
    json_t *steps;
} Pair;

typedef struct {
    Timeline *timeline;
    Judge judge;
    StepFinder finder;
    StoredCommit *stored; /* for each commit */
    Interner names;
    VEC(size_t) tracks; /* for each of `names`: its track, or NOT_SHOWN */
    VEC(Pair) pairs;    /* of the commit that is being read; mostly there is one */
    size_t points;
} Reader;

const Series *track_series(const Track *track, const char *metric)
{
    VEC_EACH (series, &track->series)
        if (strcmp(series->metric, metric) == 0)
            return series;
    return NULL;
}

static const char *step_text(const Step *step, const char *key)
{
    return json_string_value(json_object_get(step->verdict, key));
}

const Series *track_step_series(const Track *track, const Step *step)
{
    const Series *const named = track_series(track, step_text(step, "metric"));
    return named && named->counts[step->base] != NO_COUNT && named->counts[step->commit] != NO_COUNT
               ? named
               : track->series.items;
}

bool step_is_regression(const Step *step)
{
    return strcmp(step_text(step, "status"), outcome_name(OUTCOME_REGRESSED)) == 0;
}

bool step_is_break(const Step *step)
{
    return strcmp(step_text(step, "status"), STATUS_BREAK) == 0;
}

static Track *track_named(Reader *reader, const char *name)
{
    Timeline *const timeline = reader->timeline;
    const uint32_t number = intern_number(&reader->names, name);
    if (number == reader->tracks.count) {
        const bool is_shown = judge_covers(&reader->judge, name);
        VEC_PUSH(&reader->tracks, is_shown ? timeline->tracks.count : NOT_SHOWN);
        if (is_shown)
            VEC_PUSH(&timeline->tracks, (Track){.name = intern_string(&timeline->texts, name)});
    }
    const size_t index = reader->tracks.items[number];
    return index == NOT_SHOWN ? NULL : &timeline->tracks.items[index];
}

static Series *series_named(Reader *reader, Track *track, const char *metric, Error *error)
{
    Timeline *const timeline = reader->timeline;
    const size_t length = timeline->commits->count;
    if (track_series(track, metric))
        return (Series *)track_series(track, metric);
    if ((reader->points += length) > MAX_POINTS) {
        error_set(error, "the range has more than %s counts; use a shorter one, or --filter",
                  number_count(MAX_POINTS).text);
        return NULL;
    }
    int64_t *const counts = mem_alloc(length, sizeof *counts);
    for (size_t i = 0; i < length; i++)
        counts[i] = NO_COUNT;
    VEC_PUSH(&track->series,
             (Series){intern_string(&timeline->texts, metric), counts, .first = NO_COUNT});
    return &track->series.items[track->series.count - 1];
}

static json_t *steps_from(Reader *reader, size_t base, size_t commit, Error *error)
{
    VEC_EACH (pair, &reader->pairs)
        if (pair->base == base)
            return pair->steps;
    json_t *const steps =
        steps_between(&reader->finder, &reader->stored[base], &reader->stored[commit], error);
    if (steps)
        VEC_PUSH(&reader->pairs, (Pair){base, steps});
    return steps;
}

/* `row` is the benchmark's place in the commit's `metrics`. */
static bool add_counts(Reader *reader, Track *track, size_t commit, json_t *metrics, size_t row,
                       Error *error)
{
    const bool is_first = !track->series.count;
    const json_t *const steps = is_first ? NULL : steps_from(reader, track->latest, commit, error);
    if (!is_first && !steps)
        return false;
    json_t *const step = json_object_get(steps, track->name), *column;
    if (step)
        VEC_PUSH(&track->steps, (Step){track->latest, commit, json_incref(step)});
    if (!series_named(reader, track, METRIC_INSTRUCTIONS, error))
        return false;
    const char *metric;
    json_object_foreach (metrics, metric, column) {
        const json_t *const count = json_array_get(column, row);
        if (json_is_null(count))
            continue;
        Series *const series = series_named(reader, track, metric, error);
        if (!series)
            return false;
        const int64_t before = series->counts[track->latest];
        series->last = series->counts[commit] = json_integer_value(count);
        if (series->first == NO_COUNT)
            series->first = series->last;
        else if (!step && before != NO_COUNT)
            series->drift = cost_delta(before - series->last, series->drift);
    }
    track->latest = commit;
    return true;
}

static bool add_commit(Reader *reader, size_t commit, const StoredCounts *counts, Error *error)
{
    const json_t *const instructions = json_object_get(counts->metrics, METRIC_INSTRUCTIONS);
    bool ok = true;
    for (size_t row = 0; ok && row < json_array_size(counts->names); row++) {
        const char *const name = json_string_value(json_array_get(counts->names, row));
        const char *const failure = json_string_value(json_object_get(counts->failures, name));
        Track *const track = track_named(reader, name);
        if (track && json_is_integer(json_array_get(instructions, row))) {
            ok = add_counts(reader, track, commit, counts->metrics, row, error);
        } else if (track && failure) {
            track->failures++;
            track->last_failed = commit;
            free(track->failure);
            track->failure = mem_strdup(failure);
        }
    }
    VEC_EACH (pair, &reader->pairs)
        json_decref(pair->steps);
    reader->pairs.count = 0;
    return ok;
}

static bool read_commit(Reader *reader, size_t commit, Error *error)
{
    Timeline *const timeline = reader->timeline;
    const char *const id = timeline->commits->items[commit].id;
    if (!commit_store_has(reader->finder.store, id)) {
        timeline->missing++;
        return true;
    }
    StoredCounts counts;
    if (!commit_store_get(reader->finder.store, id, &counts, error))
        return false;
    reader->stored[commit] =
        (StoredCommit){id, mem_strdup(counts.digest), json_incref(counts.conditions)};
    timeline->errors[commit] = mem_strdup_optional(counts.error);
    timeline->counted += !counts.error;
    const bool ok = counts.error || add_commit(reader, commit, &counts, error);
    stored_counts_free(&counts);
    return ok;
}

/* The gate is shown the first counts, and those that the drift alone would have made of them. */
static void judge_drift(Reader *reader, Track *track)
{
    Limits limits = judge_limits(&reader->judge, track->name);
    Results sides[SIDES] = {0};
    for (Side side = 0; side < SIDES; side++) {
        Result result = {mem_strdup(track->name), .iterations = 1, .levers = mem_strdup(""),
                         .limits = limits_copy_thresholds(&limits)};
        VEC_EACH (series, &track->series) {
            const int64_t drifted =
                cost_delta(-series->first, side == SIDE_BASE ? 0 : series->drift);
            result_add_count(&result, series->metric, MAX(drifted, 0));
        }
        VEC_PUSH(&sides[side].benchmarks, result);
    }
    Attribution attribution = {.runs = {&sides[SIDE_BASE], &sides[SIDE_CANDIDATE]}};
    const ResultPair pair = {
        .results = {sides[SIDE_BASE].benchmarks.items, sides[SIDE_CANDIDATE].benchmarks.items}};
    Finding finding = finding_judge(&attribution, &pair, &(Policy){0});
    const Series *const judged = track_series(track, finding.metric);
    track->has_drifted = finding.outcome == OUTCOME_REGRESSED;
    track->judged = judged ? judged->metric : METRIC_INSTRUCTIONS;
    finding_free(&finding);
    for (Side side = 0; side < SIDES; side++)
        results_free(&sides[side]);
    limits_free(&limits);
}

bool timeline_read(Timeline *timeline, const Workspace *workspace, const Commits *commits,
                   const char *store, Error *error)
{
    *timeline = (Timeline){commits, .errors = mem_alloc(commits->count, sizeof *timeline->errors)};
    Reader reader = {timeline, judge_new(&workspace->suite, &workspace->options->run),
                     .stored = mem_alloc(commits->count, sizeof *reader.stored)};
    reader.finder = (StepFinder){store, &reader.judge, .limits = judge_digest(&reader.judge)};
    bool ok = true;
    for (size_t i = 0; ok && i < commits->count; i++)
        ok = workspace_goes_on(workspace, error) && read_commit(&reader, i, error);
    VEC_EACH (track, &timeline->tracks)
        if (ok && track->series.count)
            judge_drift(&reader, track);

    for (size_t i = 0; i < commits->count; i++) {
        free(reader.stored[i].digest);
        json_decref(reader.stored[i].conditions);
    }
    free(reader.stored);
    free(reader.pairs.items);
    free(reader.tracks.items);
    interner_free(&reader.names);
    step_finder_free(&reader.finder);
    judge_free(&reader.judge);
    return ok;
}

void timeline_free(Timeline *timeline)
{
    for (size_t i = 0; timeline->errors && i < timeline->commits->count; i++)
        free(timeline->errors[i]);
    free(timeline->errors);
    VEC_EACH (track, &timeline->tracks) {
        VEC_EACH (series, &track->series)
            free(series->counts);
        VEC_EACH (step, &track->steps)
            json_decref(step->verdict);
        free(track->series.items);
        free(track->steps.items);
        free(track->failure);
    }
    free(timeline->tracks.items);
    interner_free(&timeline->texts);
}
