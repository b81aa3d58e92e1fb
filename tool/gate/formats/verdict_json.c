/* The verdict as JSON, in our own layout. */
#include "gate/formats/formats.h"

#include "base/escape.h"
#include "base/json.h"
#include "gate/formats/explanation.h"
#include "render/change_table.h"

enum { JSON_FORMAT = 1, JSON_FUNCTIONS = 20 };

static json_t *integer_if(bool known, int64_t value)
{
    return known ? json_integer(value) : json_null();
}

static json_t *spread_json(bool known, Spread spread)
{
    return known ? json_pack("{sI sI sI}", "median", (json_int_t)spread.median, "min",
                             (json_int_t)spread.min, "max", (json_int_t)spread.max)
                 : json_null();
}

static json_t *seeds_json(const Finding *finding)
{
    const SeedComparison *const seeds = &finding->seeds;
    if (seeds->seed_count <= 1)
        return json_null();
    return json_pack("{sI so so so}", "count", (json_int_t)seeds->seed_count, "base",
                     spread_json(finding->measured[SIDE_BASE], seeds->counts[SIDE_BASE]),
                     "candidate",
                     spread_json(finding->measured[SIDE_CANDIDATE], seeds->counts[SIDE_CANDIDATE]),
                     "delta", spread_json(finding_is_compared(finding), seeds->delta));
}

static json_t *metrics_json(const Finding *finding)
{
    json_t *const object = json_object();
    const Metrics *const metrics = &finding_result(finding)->metrics;
    for (size_t i = 1; i < metrics->count; i++) {
        SeedComparison seeds;
        if (finding_compare_metric(finding, &metrics->items[i], &seeds))
            json_object_set_new(object, metrics->items[i].name,
                                json_pack("{sI sI sI so?}", "base",
                                          (json_int_t)seeds.counts[SIDE_BASE].median, "candidate",
                                          (json_int_t)seeds.counts[SIDE_CANDIDATE].median, "delta",
                                          (json_int_t)seeds.delta.median, "percent",
                                          json_real(seeds_percent(&seeds))));
    }
    return object;
}

static json_t *hot_path_json(const HotPath *hot_path)
{
    if (!hot_path->path.count)
        return json_null();
    json_t *const object = costs_json(hot_path->cost[SIDE_BASE], hot_path->cost[SIDE_CANDIDATE]);
    json_object_set_new(object, "functions", strvec_json(&hot_path->path));
    return object;
}

json_t *finding_json(const Finding *finding, bool verbose)
{
    const size_t most_functions = verbose ? 0 : JSON_FUNCTIONS;
    const SeedComparison *const seeds = &finding->seeds;
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    const bool compared = finding_is_compared(finding);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"name", escape_json(finding->name)},
        {"status", json_string(outcome_name(finding->outcome))},
        {"base", integer_if(finding->measured[SIDE_BASE], seeds->counts[SIDE_BASE].median)},
        {"candidate",
         integer_if(finding->measured[SIDE_CANDIDATE], seeds->counts[SIDE_CANDIDATE].median)},
        {"delta", integer_if(compared, seeds->delta.median)},
        {"percent", compared ? json_real(seeds_percent(seeds)) : json_null()},
        {"judged_by", json_string(finding->judged_by)},
        {"layout", integer_if(compared, finding_layout(finding))},
        {"metrics", metrics_json(finding)},
        {"threshold", candidate
                          ? json_string(threshold_text(candidate->limits.items[0].threshold).text)
                          : json_null()},
        {"seeds", seeds_json(finding)},
        {"exact", json_boolean(!finding->unpinned.count)},
        {"inexact_reasons", strvec_json(&finding->unpinned)},
        {"outside_reasons", strvec_json(&finding->outside)},
        {"reasons", strvec_json(&finding->reasons)},
        {"notes", strvec_json(&finding->notes)},
        {"warning",
         finding->likeness.warning ? escape_json(finding->likeness.warning) : json_null()},
        {"explained_metric", escape_json(finding->metric)},
        {"call_path", hot_path_json(&finding->hot_path)},
        {"functions", changes_json(&finding->functions, most_functions)},
        {"growth", explanation_json(&finding->growth, most_functions)},
    };
    json_t *const object = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(object, members[i].key, members[i].value);
    return object;
}

static json_t *mismatches_json(const Verdict *verdict)
{
    json_t *const list = json_array();
    VEC_EACH (part, &verdict->mismatches)
        json_array_append_new(
            list, json_pack("{ss so so so}", "key", part->key, "benchmark",
                            part->benchmark ? escape_json(part->benchmark) : json_null(), "base",
                            escape_json(part->values[SIDE_BASE]), "candidate",
                            escape_json(part->values[SIDE_CANDIDATE])));
    return list;
}

void verdict_write_json(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    static const char *const names[] = {"pass", "regression", "error"};
    json_t *const counts = json_object();
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++)
        json_object_set_new(counts, outcome_name(outcome),
                            json_integer((json_int_t)verdict->counts[outcome]));
    json_t *const benchmarks = json_array();
    VEC_EACH (finding, &verdict->findings)
        json_array_append_new(benchmarks, finding_json(finding, style.verbose));
    json_write_and_free(json_pack("{si ss sb so so so so so}", "format", JSON_FORMAT, "verdict",
                                  names[verdict->status], "exact", !verdict->unpinned, "counts",
                                  counts, "errors", strvec_json(&verdict->errors), "notes",
                                  strvec_json(&verdict->notes), "mismatches",
                                  mismatches_json(verdict), "benchmarks", benchmarks),
                        out);
}
