/* Results in memory, and the writing of results.json. */
#include "results/results.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/json.h"
#include "base/text.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>

const char *fingerprint_key(FingerprintField field)
{
    static const char *const keys[FINGERPRINT_FIELDS] = {"irgrind", "valgrind", "architecture",
                                                         "cpu",     "libc",     "levers"};
    return keys[field];
}

void result_fail(Result *result, const char *message)
{
    const Result failed = {
        .name = mem_strdup(result->name),
        .error = mem_strdup(message),
        .limits = limits_copy(&result->limits),
        .levers = mem_strdup(result->levers),
    };
    result_free(result);
    *result = failed;
}

const char *results_repeated_name(const Results *results)
{
    Interner seen = {0};
    const char *repeated = NULL;
    for (size_t i = 0; !repeated && i < results->benchmarks.count; i++) {
        const char *const name = results->benchmarks.items[i].name;
        if (intern_number(&seen, name) != i)
            repeated = name;
    }
    interner_free(&seen);
    return repeated;
}

void result_free(Result *result)
{
    free(result->name);
    free(result->error);
    free(result->counts.items);
    limits_free(&result->limits);
    free(result->levers);
    strvec_free(&result->unpinned);
    free(result->profile);
    free(result->costs);
    *result = (Result){0};
}

void results_free(Results *results)
{
    for (size_t i = 0; i < FINGERPRINT_FIELDS; i++)
        free(results->fingerprint.fields[i]);
    VEC_EACH (result, &results->benchmarks)
        result_free(result);
    free(results->benchmarks.items);
    costs_free_table(results->functions);
    *results = (Results){0};
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, escape_json(text));
}

static void set_limits(json_t *object, const Limits *limits)
{
    set_text(object, "threshold", threshold_text(limits->threshold).text);
    if (limits->max)
        json_object_set_new(object, "max", json_integer(limits->max));
    if (!limits->functions.count)
        return;
    json_t *const functions = json_object();
    VEC_EACH (limit, &limits->functions)
        set_text(functions, limit->pattern, threshold_text(limit->threshold).text);
    json_object_set_new(object, "functions", functions);
}

static json_t *result_json(const Result *result, const char *folder)
{
    json_t *const object = json_object();
    set_text(object, "name", result->name);
    json_object_set_new(object, "instructions",
                        result->error ? json_null() : json_integer(result->instructions));
    set_text(object, "error", result->error);
    if (result->counts.count > 1) {
        json_t *const counts = json_array();
        VEC_EACH (count, &result->counts)
            json_array_append_new(counts, json_integer(*count));
        json_object_set_new(object, "counts", counts);
    }
    set_limits(object, &result->limits);
    set_text(object, "levers", result->levers);
    if (!result->error)
        json_object_set_new(object, "exact", json_boolean(!result->unpinned.count));
    if (result->unpinned.count)
        json_object_set_new(object, "reasons", strvec_json(&result->unpinned));
    if (result->profile && starts_with(result->profile, folder)) {
        const char *const relative = result->profile + strlen(folder);
        set_text(object, "profile", relative + strspn(relative, "/"));
    }
    set_text(object, "costs", result->costs);
    return object;
}

static json_t *results_json(const Results *results, const char *folder)
{
    json_t *const fingerprint = json_object();
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        set_text(fingerprint, fingerprint_key(field), results->fingerprint.fields[field]);
    json_t *const root = json_pack("{si so}", "format", RESULTS_FORMAT, "fingerprint", fingerprint);
    if (results->shards)
        json_object_set_new(root, "shard",
                            json_pack("{si si}", "number", results->shard, "of", results->shards));
    json_t *const benchmarks = json_array();
    VEC_EACH (result, &results->benchmarks)
        json_array_append_new(benchmarks, result_json(result, folder));
    json_object_set_new(root, "benchmarks", benchmarks);
    json_object_set_new(root, "functions", costs_write_table(results));
    return root;
}

bool results_save(const Results *results, const char *folder, Error *error)
{
    char *const path = file_join(folder, RESULTS_FILE);
    Output output;
    const bool opened = output_open(&output, path, error);
    free(path);
    if (!opened)
        return false;
    json_write_and_free(results_json(results, folder), output.stream);
    return output_commit(&output, error);
}
