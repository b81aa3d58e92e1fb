/* Writes results.json. */
#include "results/results.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "results/function_costs.h"

#include <stdlib.h>

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, escape_json(text));
}

/* The object that `parent` has under `key`, added if need be. */
static json_t *object_under(json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

/* Where a metric's counts, limits and costs go. Those of instructions stand in the benchmark
 * itself. */
static json_t *details_of(json_t *benchmark, const char *metric)
{
    if (strcmp(metric, METRIC_INSTRUCTIONS) == 0)
        return benchmark;
    return object_under(object_under(benchmark, "metric_details"), metric);
}

static json_t *counts_json(const Metric *metric)
{
    json_t *const counts = json_array();
    VEC_EACH (count, &metric->counts)
        json_array_append_new(counts, json_integer(*count));
    return counts;
}

static void set_counts(json_t *benchmark, const Metric *metric)
{
    if (strcmp(metric->name, METRIC_INSTRUCTIONS) != 0)
        json_object_set_new(object_under(benchmark, "metrics"), metric->name,
                            json_integer(metric->counts.items[0]));
    json_t *const details = details_of(benchmark, metric->name);
    if (metric->unrounded > 0)
        json_object_set_new(details, "unrounded", json_real(metric->unrounded));
    if (metric->counts.count > 1)
        json_object_set_new(details, "counts", counts_json(metric));
    VEC_EACH (function, &metric->function_counts)
        json_object_set_new(object_under(details, "function_counts"), function->name,
                            counts_json(function));
    set_text(details, "basis", metric->basis);
    if (metric->by_name)
        json_object_set(details, "by_name", metric->by_name);
}

static void set_limits(json_t *object, const MetricLimits *limits)
{
    set_text(object, "threshold", threshold_text(limits->threshold).text);
    if (limits->floor)
        json_object_set_new(object, "floor", json_integer(limits->floor));
    if (limits->max)
        json_object_set_new(object, "max", json_integer(limits->max));
    VEC_EACH (limit, &limits->functions)
        set_text(object_under(object, "functions"), limit->pattern,
                 threshold_text(limit->threshold).text);
}

static void set_printed(json_t *object, const Printed *printed)
{
    set_text(object, "output_digest", printed->output);
    set_text(object, "stderr_digest", printed->errors);
}

static json_t *original_json(const Original *original)
{
    json_t *const object =
        json_pack("{sO so?}", "definition", original->definition, METRIC_INSTRUCTIONS,
                  original->instructions ? json_integer(original->instructions) : NULL);
    set_printed(object, &original->printed);
    return object;
}

static json_t *result_json(const Results *results, const Result *result, const char *folder)
{
    json_t *const object = json_object();
    set_text(object, "name", result->name);
    set_text(object, "parent", result->parent);
    if (result->definition)
        json_object_set(object, "definition", result->definition);
    json_object_set_new(object, "iterations", json_integer(result->iterations));
    if (result->warm_ups)
        json_object_set_new(object, "warm_ups", json_integer(result->warm_ups));
    json_object_set_new(object, METRIC_INSTRUCTIONS,
                        result->error ? json_null() : json_integer(result_instructions(result)));
    if (result->reported)
        json_object_set_new(object, "reported", json_true());
    set_text(object, "error", result->error);
    VEC_EACH (metric, &result->metrics)
        set_counts(object, metric);
    VEC_EACH (limits, &result->limits)
        set_limits(details_of(object, limits->metric), limits);
    set_printed(object, &result->printed);
    if (result->failures.count)
        json_object_set_new(object, "failed_processes", strvec_json(&result->failures));
    if (result->doubts.count)
        json_object_set_new(object, "doubts", strvec_json(&result->doubts));
    set_text(object, "files_digest", result->named.all);
    set_text(object, "data_digest", result->named.data);
    if (result->data.digest) {
        json_t *const data = object_under(object, "project_data");
        set_text(data, "digest", result->data.digest);
        json_object_set_new(data, "bytes", json_integer(result->data.bytes));
        set_text(data, "largest", result->data.largest);
    }
    const Result *const previous = results_previous_case(results, result);
    if (result->loaded && !(previous && json_equal(previous->loaded, result->loaded)))
        json_object_set(object, "loaded", result->loaded);
    if (result->has_beside)
        json_object_set_new(object, "beside", json_integer(result->beside));
    if (result->time_box)
        set_text(object, "time_boxed", result->time_box == TIME_BOX_MEANT ? "meant" : "found");
    if (result->original.definition)
        json_object_set_new(object, "original", original_json(&result->original));
    set_text(object, "levers", result->levers);
    if (!result->error)
        json_object_set_new(object, "exact", json_boolean(!result->unpinned.count));
    if (result->unpinned.count)
        json_object_set_new(object, "reasons", strvec_json(&result->unpinned));
    if (result->outside.count)
        json_object_set_new(object, "outside_reasons", strvec_json(&result->outside));
    if (result->profile && starts_with(result->profile, folder)) {
        const char *const relative = result->profile + strlen(folder);
        set_text(object, "profile", relative + strspn(relative, "/"));
    }
    VEC_EACH (metric, &result->metrics) {
        set_text(details_of(object, metric->name), "inner_calls", metric->inner_calls);
        set_text(details_of(object, metric->name), "costs", metric->costs);
    }
    return object;
}

static json_t *results_json(const Results *results, const char *folder)
{
    json_t *const root = json_pack("{si}", "format", RESULTS_FORMAT);
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        set_text(object_under(root, "fingerprint"), fingerprint_key(field),
                 results->fingerprint.fields[field]);
    const Provenance *const run = &results->run;
    json_object_set_new(
        root, "run",
        json_pack("{ss? sb ss* ss? so* so*}", "commit", run->commit, "modified", run->modified,
                  "changes", run->changes, "suite", run->suite, "skipped",
                  run->skipped.count ? strvec_json(&run->skipped) : NULL, "self_skipped",
                  run->self_skipped.count ? strvec_json(&run->self_skipped) : NULL));
    set_text(object_under(root, "run"), "stale", run->stale);
    if (results->shards)
        json_object_set_new(root, "shard",
                            json_pack("{si si}", "number", results->shard, "of", results->shards));
    json_t *const benchmarks = json_array(), *const functions = json_array();
    VEC_EACH (result, &results->benchmarks)
        json_array_append_new(benchmarks, result_json(results, result, folder));
    VEC_EACH (function, &results->functions.list) {
        char *const joined = function_table_join(function);
        json_array_append_new(functions, json_string(joined));
        free(joined);
    }
    json_object_set_new(root, "benchmarks", benchmarks);
    json_object_set_new(root, "functions", functions);
    return root;
}

bool results_save(const Results *results, const char *folder, Error *error)
{
    char *const path = path_join(folder, RESULTS_FILE);
    const bool saved = json_save_and_free(results_json(results, folder), path, error);
    free(path);
    return saved;
}
