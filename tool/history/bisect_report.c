#include "history/bisect_report.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/number.h"
#include "gate/formats/summary.h"

enum { JSON_FORMAT = 1 };

/* The stretches of history that a culprit divides. */
typedef enum {
    SPAN_OWN,   /* from the commit before it */
    SPAN_SINCE, /* from the good commit up to it */
    SPAN_LATER, /* from it up to the bad commit */
    SPAN_WHOLE,
    SPANS
} Span;

typedef struct {
    Verdict verdicts[SPANS];
} Spans;

/* One benchmark of a culprit. */
typedef struct {
    const Finding *findings[SPANS];
    bool is_spread; /* the culprit alone would have passed */
    bool grows_later;
    const Finding *explained;
} Blame;

static Spans judge_spans(const Bisection *bisection, const Culprit *culprit, bool verbose)
{
    const size_t last = bisection->commits.count - 1;
    Spans spans = {{[SPAN_OWN] = bisection_judge(bisection, culprit->before, culprit->after),
                    [SPAN_SINCE] = bisection_judge(bisection, 0, culprit->after),
                    [SPAN_LATER] = bisection_judge(bisection, culprit->after, last),
                    [SPAN_WHOLE] = bisection_judge(bisection, 0, last)}};
    verdict_find_hot_paths(&spans.verdicts[SPAN_OWN], verbose);
    verdict_find_hot_paths(&spans.verdicts[SPAN_SINCE], verbose);
    return spans;
}

static void spans_free(Spans *spans)
{
    for (Span span = 0; span < SPANS; span++)
        verdict_free(&spans->verdicts[span]);
}

static Blame blame_of(const Spans *spans, const char *name)
{
    Blame blame;
    for (Span span = 0; span < SPANS; span++)
        blame.findings[span] = verdict_finding(&spans->verdicts[span], name);
    blame.is_spread = blame.findings[SPAN_OWN]->outcome != OUTCOME_REGRESSED;
    blame.grows_later = blame.findings[SPAN_LATER]->outcome == OUTCOME_REGRESSED;
    blame.explained = blame.findings[blame.is_spread ? SPAN_SINCE : SPAN_OWN];
    return blame;
}

static Number change_in(const Blame *blame, Span span)
{
    const Result *const *const results = blame->findings[span]->results;
    const char *const metric = blame->explained->metric;
    const Metric *const base = result_metric(results[SIDE_BASE], metric);
    const Metric *const candidate = result_metric(results[SIDE_CANDIDATE], metric);
    if (!base || !candidate)
        return number_change(finding_percent(blame->findings[span]));
    const SeedComparison seeds = seeds_compare(base, candidate);
    return number_change(seeds_percent(&seeds));
}

/* For people. */

static void write_blame(Summary *summary, const Blame *blame)
{
    Document *const document = &summary->document;
    document_heading(document, 3, TONE_STRONG, "%s", blame->explained->name);
    if (blame->is_spread)
        document_sentence(
            document, TONE_WARN,
            "The growth is spread over several commits. This one adds %s, and takes "
            "it to %s since the good commit, which is what follows. `irgrind history` "
            "shows each.",
            change_in(blame, SPAN_OWN).text, change_in(blame, SPAN_SINCE).text);
    if (blame->grows_later)
        document_sentence(document, TONE_WARN,
                          "Later commits add another %s, for %s in all. To find those, bisect from "
                          "this one.",
                          change_in(blame, SPAN_LATER).text, change_in(blame, SPAN_WHOLE).text);
    summary_explain(summary, blame->explained);
}

static void write_culprit(Summary *summary, const Bisection *bisection, const Culprit *culprit,
                          bool verbose)
{
    Document *const document = &summary->document;
    const Commit *const commits = bisection->commits.items, *const commit =
                                                                &commits[culprit->after];
    document_heading(document, 2, TONE_BAD, SHORT_ID " %s", commit->id, commit->subject);
    document_sentence(document, TONE_DIM, "%s, %s", commit->author, commit->date);
    if (commit->is_merge)
        document_sentence(document, TONE_PLAIN,
                          "It is a merge. To look into its branch, bisect up to " SHORT_ID "^2.",
                          commit->id);
    for (size_t i = culprit->before + 1; i < culprit->after; i++)
        document_sentence(document, TONE_WARN,
                          "It may as well be " SHORT_ID ", which could not be counted: %s",
                          commits[i].id, commits[i].subject);
    Spans spans = judge_spans(bisection, culprit, verbose);
    VEC_EACH (name, &culprit->benchmarks) {
        const Blame blame = blame_of(&spans, *name);
        summary->verdict = &spans.verdicts[blame.is_spread ? SPAN_SINCE : SPAN_OWN];
        write_blame(summary, &blame);
    }
    summary->verdict = NULL;
    spans_free(&spans);
}

static void write_conclusion(Document *document, const Bisection *bisection)
{
    const Commit *const commits = bisection->commits.items;
    size_t tried = 0;
    for (size_t i = 0; i < bisection->commits.count; i++)
        tried += bisection->measured[i].folder != NULL;
    StrVec found = {0};
    VEC_EACH (culprit, &bisection->culprits)
        strvec_add(&found, SHORT_ID "%s", commits[culprit->after].id,
                   culprit->after - culprit->before > 1 ? " or a skipped commit before it" : "");
    char *const list = strvec_join_and_free(&found, ", ");
    if (*list)
        document_heading(document, 1, TONE_BAD, "First over a limit: %s", list);
    else if (bisection->errors.count)
        document_heading(document, 1, TONE_BAD, "Error: not every benchmark could be judged");
    else
        document_heading(document, 1, TONE_GOOD, "No benchmark is over its limits");
    free(list);
    document_sentence(document, TONE_DIM,
                      "Tried %s of the %s commits from " SHORT_ID " to " SHORT_ID ".",
                      number_count(tried).text, number_count(bisection->commits.count).text,
                      commits[0].id, commits[bisection->commits.count - 1].id);
    for (size_t i = 0; i < bisection->commits.count; i++)
        if (bisection->measured[i].error)
            document_sentence(document, TONE_WARN, "Skipped " SHORT_ID ": %s", commits[i].id,
                              bisection->measured[i].error);
    VEC_EACH (sentence, &bisection->errors)
        document_sentence(document, TONE_BAD, "%s", *sentence);
}

/* For programs. */

static void add_culprit_json(json_t *list, const Bisection *bisection, const Culprit *culprit,
                             bool verbose)
{
    const Commit *const commits = bisection->commits.items;
    json_t *const object = commit_json(&commits[culprit->after]);
    json_t *const skipped = json_array(), *const benchmarks = json_array();
    for (size_t i = culprit->before + 1; i < culprit->after; i++)
        json_array_append_new(skipped, json_string(commits[i].id));
    Spans spans = judge_spans(bisection, culprit, verbose);
    VEC_EACH (name, &culprit->benchmarks) {
        const Blame blame = blame_of(&spans, *name);
        json_t *const benchmark = finding_json(blame.explained, verbose);
        json_object_set_new(benchmark, "spread", json_boolean(blame.is_spread));
        json_object_set_new(benchmark, "grows_later", json_boolean(blame.grows_later));
        json_array_append_new(benchmarks, benchmark);
    }
    spans_free(&spans);
    json_object_set_new(object, "previous", json_string(commits[culprit->before].id));
    json_object_set_new(object, "skipped", skipped);
    json_object_set_new(object, "benchmarks", benchmarks);
    json_array_append_new(list, object);
}

static void write_json(const Bisection *bisection, bool verbose, FILE *out)
{
    const Commits *const commits = &bisection->commits;
    json_t *const found = json_array(), *const tried = json_array();
    VEC_EACH (culprit, &bisection->culprits)
        add_culprit_json(found, bisection, culprit, verbose);
    for (size_t i = 0; i < commits->count; i++) {
        const Measured *const measured = &bisection->measured[i];
        if (measured->folder)
            json_array_append_new(tried,
                                  json_pack("{ss so?}", "commit", commits->items[i].id, "error",
                                            measured->error ? escape_json(measured->error) : NULL));
    }
    json_write_and_free(json_pack("{si ss ss so so so}", "format", JSON_FORMAT, "good",
                                  commits->items[0].id, "bad",
                                  commits->items[commits->count - 1].id, "found", found, "tried",
                                  tried, "errors", strvec_json(&bisection->errors)),
                        out);
}

void bisection_write(const Bisection *bisection, Format format, VerdictStyle style, FILE *out)
{
    if (format == FORMAT_JSON) {
        write_json(bisection, style.verbose, out);
        return;
    }
    Summary summary = summary_new(NULL, format, style, out);
    if (format == FORMAT_MARKDOWN)
        write_conclusion(&summary.document, bisection);
    VEC_EACH (culprit, &bisection->culprits)
        write_culprit(&summary, bisection, culprit, style.verbose);
    if (format == FORMAT_TEXT)
        write_conclusion(&summary.document, bisection);
}
