/* A timeline as JSON, and the page that draws that. */
#include "history/series/formats.h"

#include "base/escape.h"
#include "base/number.h"
#include "render/change_table.h"
#include "render/page.h"

enum { JSON_FORMAT = 1 };

static json_t *count_json(int64_t count)
{
    return count == NO_COUNT ? json_null() : json_integer(count);
}

static json_t *series_json(const Series *series, size_t length)
{
    json_t *const counts = json_array();
    for (size_t i = 0; i < length; i++) /* an equal neighbour is shared, to save memory */
        json_array_append_new(counts, i && series->counts[i] == series->counts[i - 1]
                                          ? json_incref(json_array_get(counts, i - 1))
                                          : count_json(series->counts[i]));
    return json_pack("{so sI sI sI so}", "name", escape_json(series->metric), "first",
                     (json_int_t)series->first, "last", (json_int_t)series->last, "drift",
                     (json_int_t)series->drift, "counts", counts);
}

static json_t *step_json(const Timeline *timeline, const Track *track, const Step *step)
{
    const Commit *const commits = timeline->commits->items;
    json_t *const object = json_pack("{ss ss}", "commit", commits[step->commit].id, "previous",
                                     commits[step->base].id);
    const Series *const series = track_step_series(track, step);
    json_t *const costs = costs_json(series->counts[step->base], series->counts[step->commit]);
    json_object_update(object, costs);
    json_object_update_missing(object, step->verdict);
    json_decref(costs);
    return object;
}

static json_t *track_json(const Timeline *timeline, const Track *track)
{
    json_t *const metrics = json_array(), *const steps = json_array();
    VEC_EACH (series, &track->series)
        json_array_append_new(metrics, series_json(series, timeline->commits->count));
    VEC_EACH (step, &track->steps)
        json_array_append_new(steps, step_json(timeline, track, step));
    return json_pack(
        "{so ss? so? sI so? so so}", "name", escape_json(track->name), "judged_by", track->judged,
        "drifted", track->has_drifted ? escape_json(track->judged) : NULL, "failures",
        (json_int_t)track->failures, "failure", track->failure ? escape_json(track->failure) : NULL,
        "steps", steps, "metrics", metrics);
}

json_t *timeline_json(const Timeline *timeline)
{
    json_t *const commits = json_array(), *const benchmarks = json_array();
    for (size_t i = 0; i < timeline->commits->count; i++) {
        json_t *const commit = commit_json(&timeline->commits->items[i]);
        const char *const error = timeline->errors[i];
        json_object_set_new(commit, "error", error ? escape_json(error) : json_null());
        json_array_append_new(commits, commit);
    }
    VEC_EACH (track, &timeline->tracks)
        json_array_append_new(benchmarks, track_json(timeline, track));
    return json_pack("{si sI so so}", "format", JSON_FORMAT, "missing",
                     (json_int_t)timeline->missing, "commits", commits, "benchmarks", benchmarks);
}

static void write_figures(const Timeline *timeline, FILE *out)
{
    enum { COMMITS, UNCOUNTED, REGRESSIONS, IMPROVEMENTS, DRIFTED, FIGURES };
    size_t counts[FIGURES] = {timeline->commits->count,
                              timeline->commits->count - timeline->counted};
    VEC_EACH (track, &timeline->tracks) {
        counts[DRIFTED] += track->has_drifted;
        VEC_EACH (step, &track->steps)
            if (!step_is_break(step))
                counts[step_is_regression(step) ? REGRESSIONS : IMPROVEMENTS]++;
    }
    PageFigure figures[FIGURES] = {{.label = "Commits"},
                                   {"Not counted", .tone = TONE_WARN},
                                   {"Steps up", .tone = TONE_BAD},
                                   {"Steps down", .tone = TONE_GOOD},
                                   {"Drifted", .tone = TONE_BAD}};
    Number numbers[FIGURES];
    size_t shown = 0;
    for (size_t i = 0; i < FIGURES; i++) {
        numbers[i] = number_count(counts[i]);
        figures[i].value = numbers[i].text;
        if (counts[i])
            figures[shown++] = figures[i];
    }
    page_figures(out, figures, shown);
}

void timeline_write_html(const Timeline *timeline, FILE *out)
{
    const Commit *const first = timeline->commits->items;
    const Commit *const last = first + timeline->commits->count - 1;
    char *const title = mem_printf("%s to %s", first->date, last->date);
    page_begin(out, title);
    free(title);
    write_figures(timeline, out);
    json_t *const data = timeline_json(timeline);
    fputs("<div id=\"history\"><script type=\"application/json\">", out);
    escape_write_script(out, data);
    fputs("</script></div>\n", out);
    json_decref(data);
    page_end(out);
}
