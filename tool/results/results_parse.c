/* Reads one results.json. Unknown keys are skipped, so that a format can gain some. */
#include "results/results.h"

#include "base/encoding.h"
#include "base/path.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_METRICS = 64 };

/* The value of `key`, or NULL if it is absent or null. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *const value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

/* Other programs save a whole number again as 1.2e7 or 12000000.0. `least` is 0 or 1. */
static bool read_count(int64_t *count, const json_t *value, int64_t least, const char *key,
                       Error *error)
{
    const double real = json_real_value(value);
    const bool whole =
        json_is_real(value) && real >= 0 && real < 0x1p53 && real == (double)(int64_t)real;
    *count = whole ? (int64_t)real : json_integer_value(value);
    return ((whole || json_is_integer(value)) && *count >= least) ||
           error_set(error, "`%.200s` is not a %swhole number", key, least ? "positive " : "");
}

static bool read_text(char **text, const json_t *object, const char *key, Error *error)
{
    const json_t *const value = member(object, key);
    if (value && !json_is_string(value))
        return error_set(error, "`%s` is not a string", key);
    if (value)
        *text = mem_strdup(json_string_value(value));
    return true;
}

static bool check_type(const json_t *value, json_type type, const char *key, Error *error)
{
    return !value || json_typeof(value) == type ||
           error_set(error, "`%s` is not %s", key, type == JSON_ARRAY ? "a list" : "an object");
}

static bool read_texts(StrVec *texts, const json_t *object, const char *key, Error *error)
{
    const json_t *const list = member(object, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *const text = json_string_value(json_array_get(list, i));
        if (!text)
            return error_set(error, "one of the `%s` is not a string", key);
        strvec_add(texts, "%s", text);
    }
    return check_type(list, JSON_ARRAY, key, error);
}

static bool read_threshold(Threshold *threshold, const json_t *value, Error *error)
{
    if (json_is_string(value))
        return threshold_parse(threshold, json_string_value(value), error);
    *threshold = (Threshold){.amount = json_integer_value(value)};
    return (json_is_integer(value) && threshold->amount >= 0) ||
           error_set(error, "a threshold is neither a percentage such as \"0.2%%\" nor a count");
}

static bool read_limits(MetricLimits *limits, const json_t *object, Error *error)
{
    const json_t *const threshold = member(object, "threshold");
    const json_t *const max = member(object, "max"), *const floor = member(object, "floor");
    json_t *const functions = member(object, "functions");

    if ((threshold && !read_threshold(&limits->threshold, threshold, error)) ||
        (max && !read_count(&limits->max, max, 1, "max", error)) ||
        (floor && !read_count(&limits->floor, floor, 0, "floor", error)) ||
        !check_type(functions, JSON_OBJECT, "functions", error))
        return false;
    for (void *at = json_object_iter(functions); at; at = json_object_iter_next(functions, at)) {
        Threshold limit;
        if (!read_threshold(&limit, json_object_iter_value(at), error))
            return false;
        VEC_PUSH(&limits->functions,
                 (FunctionLimit){mem_strdup(json_object_iter_key(at)), .threshold = limit});
    }
    return true;
}

static bool read_function_counts(Metrics *functions, json_t *object, Error *error)
{
    const char *name;
    json_t *counts;
    json_object_foreach (object, name, counts) {
        if (!json_array_size(counts))
            return error_set(error, "one of the `function_counts` is not a list of counts");
        VEC_PUSH(functions, (Metric){.name = mem_strdup(name)});
        for (size_t i = 0; i < json_array_size(counts); i++) {
            int64_t count;
            if (!read_count(&count, json_array_get(counts, i), 0, "function_counts", error))
                return false;
            VEC_PUSH(&functions->items[functions->count - 1].counts, count);
        }
    }
    return check_type(object, JSON_OBJECT, "function_counts", error);
}

/* `value` is the count under the first seed. */
static bool read_metric(Result *result, const char *name, const json_t *value,
                        const json_t *details, Error *error)
{
    const int64_t least = result->metrics.count == 0;
    const json_t *const counts = member(details, "counts");
    int64_t count;
    if (result_metric(result, name))
        return error_set(error, "the metric `%.200s` occurs twice", name);
    if (!read_count(&count, value, least, name, error) ||
        !check_type(counts, JSON_ARRAY, "counts", error))
        return false;
    Metric *const metric = result_add_count(result, name, count);
    for (size_t i = 0; i < json_array_size(counts); i++) {
        if (!read_count(&count, json_array_get(counts, i), least, "counts", error))
            return false;
        if (i > 0)
            VEC_PUSH(&metric->counts, count);
        else if (count != metric->counts.items[0])
            return error_set(error, "`%.200s` is not the first of `counts`", name);
    }
    metric->unrounded = json_number_value(member(details, "unrounded"));
    metric->by_name = json_incref(member(details, "by_name"));
    return read_function_counts(&metric->function_counts, member(details, "function_counts"),
                                error) &&
           read_text(&metric->basis, details, "basis", error) &&
           read_text(&metric->costs, details, "costs", error) &&
           read_text(&metric->inner_calls, details, "inner_calls", error);
}

static bool has_limits(const json_t *details)
{
    return member(details, "threshold") || member(details, "max") || member(details, "functions");
}

static bool read_metrics_and_limits(Result *result, const json_t *object, Error *error)
{
    json_t *const metrics = member(object, "metrics");
    json_t *const all_details = member(object, "metric_details");
    if (!check_type(metrics, JSON_OBJECT, "metrics", error) ||
        !check_type(all_details, JSON_OBJECT, "metric_details", error))
        return false;
    if (json_object_size(metrics) > MAX_METRICS || json_object_size(all_details) > MAX_METRICS)
        return error_set(error, "it has more metrics than the limit of %d", MAX_METRICS);
    if ((!result->error && !read_metric(result, METRIC_INSTRUCTIONS,
                                        member(object, METRIC_INSTRUCTIONS), object, error)) ||
        !read_limits(limits_add(&result->limits, METRIC_INSTRUCTIONS), object, error))
        return false;
    const char *name;
    json_t *value;
    json_object_foreach (metrics, name, value)
        if (!result->error && !read_metric(result, name, value, member(all_details, name), error))
            return false;
    json_object_foreach (all_details, name, value)
        if (!check_type(value, JSON_OBJECT, "metric_details", error) ||
            (has_limits(value) && !read_limits(limits_add(&result->limits, name), value, error)))
            return false;
    return true;
}

static bool read_subject(Result *result, const json_t *object, Error *error)
{
    const json_t *const iterations = member(object, "iterations");
    const json_t *const warm_ups = member(object, "warm_ups");
    result->iterations = 1;
    result->reported = json_is_true(member(object, "reported"));
    result->definition = json_incref(member(object, "definition"));
    return check_type(result->definition, JSON_OBJECT, "definition", error) &&
           read_text(&result->parent, object, "parent", error) &&
           (!warm_ups || read_count(&result->warm_ups, warm_ups, 0, "warm_ups", error)) &&
           (!iterations || read_count(&result->iterations, iterations, 1, "iterations", error));
}

static bool read_printed(Printed *printed, const json_t *object, Error *error)
{
    return read_text(&printed->output, object, "output_digest", error) &&
           read_text(&printed->errors, object, "stderr_digest", error);
}

static bool read_original(Original *original, const json_t *object, Error *error)
{
    const json_t *const count = member(object, METRIC_INSTRUCTIONS);
    original->definition = json_incref(member(object, "definition"));
    return check_type(object, JSON_OBJECT, "original", error) &&
           check_type(original->definition, JSON_OBJECT, "original.definition", error) &&
           (!count ||
            read_count(&original->instructions, count, 1, "original.instructions", error)) &&
           read_printed(&original->printed, object, error);
}

static bool read_unpinned(Result *result, const json_t *object, Error *error)
{
    const json_t *const exact = member(object, "exact");
    if (exact && !json_is_boolean(exact))
        return error_set(error, "`exact` is neither true nor false");
    if (!read_texts(&result->unpinned, object, "reasons", error) ||
        !read_texts(&result->outside, object, "outside_reasons", error))
        return false;
    if (json_is_false(exact) && !result->unpinned.count)
        strvec_add(&result->unpinned, "no reason was recorded");
    return true;
}

/* Results may come from an untrusted pull request, and must not point at our other files. */
static bool read_profile(Result *result, const json_t *object, const char *folder, Error *error)
{
    char *relative = NULL;
    if (!read_text(&relative, object, "profile", error))
        return false;
    const bool escapes = relative && path_escapes(relative);
    if (relative && !escapes)
        result->profile = path_join(folder, relative);
    free(relative);
    return !escapes || error_set(error, "`profile` lies outside the results' folder");
}

static bool read_time_box(TimeBox *time_box, const json_t *object, Error *error)
{
    char *text = NULL;
    const bool ok = read_text(&text, object, "time_boxed", error);
    if (text)
        *time_box = strcmp(text, "meant") == 0 ? TIME_BOX_MEANT : TIME_BOX_FOUND;
    free(text);
    return ok;
}

static bool read_beside(Result *result, const json_t *object, Error *error)
{
    const json_t *const count = member(object, "beside");
    result->has_beside = count != NULL;
    return !count || read_count(&result->beside, count, 0, "beside", error);
}

static bool read_loaded(Result *result, const json_t *object, Error *error)
{
    result->loaded = json_incref(member(object, "loaded"));
    return check_type(result->loaded, JSON_OBJECT, "loaded", error);
}

static bool read_project_data(ProjectData *data, const json_t *object, Error *error)
{
    return !object || (check_type(object, JSON_OBJECT, "project_data", error) &&
                       read_text(&data->digest, object, "digest", error) &&
                       read_count(&data->bytes, member(object, "bytes"), 0, "bytes", error) &&
                       read_text(&data->largest, object, "largest", error));
}

static bool read_result(Result *result, const json_t *object, const char *folder, Error *error)
{
    if (!read_text(&result->name, object, "name", error))
        return false;
    if (!result->name)
        return error_set(error, "it has no `name`");
    return read_subject(result, object, error) &&
           read_text(&result->error, object, "error", error) &&
           read_metrics_and_limits(result, object, error) &&
           read_printed(&result->printed, object, error) &&
           read_texts(&result->failures, object, "failed_processes", error) &&
           read_texts(&result->doubts, object, "doubts", error) &&
           read_text(&result->named.all, object, "files_digest", error) &&
           read_text(&result->named.data, object, "data_digest", error) &&
           read_loaded(result, object, error) && read_time_box(&result->time_box, object, error) &&
           read_beside(result, object, error) &&
           read_project_data(&result->data, member(object, "project_data"), error) &&
           read_original(&result->original, member(object, "original"), error) &&
           read_text(&result->levers, object, "levers", error) &&
           read_unpinned(result, object, error) && read_profile(result, object, folder, error);
}

static bool read_benchmarks(Results *results, const json_t *list, const char *folder, Error *error)
{
    if (!json_is_array(list))
        return error_set(error, "there is no list `benchmarks`");
    for (size_t i = 0; i < json_array_size(list); i++) {
        VEC_PUSH(&results->benchmarks, (Result){0});
        Result *const result = &results->benchmarks.items[i];
        if (!read_result(result, json_array_get(list, i), folder, error))
            return result->name ? error_prefix(error, "benchmark '%.200s'", result->name)
                                : error_prefix(error, "benchmark %zu", i + 1);
        const Result *const previous = results_previous_case(results, result);
        if (previous && !result->loaded && !result->error)
            result->loaded = json_incref(previous->loaded);
        if (!result->levers)
            result->levers = mem_strdup(results->fingerprint.fields[FINGERPRINT_LEVERS]);
    }
    const char *const twice = results_repeated_name(results);
    return !twice || error_set(error, "the benchmark '%.200s' occurs twice", twice);
}

static bool read_fingerprint(Fingerprint *fingerprint, const json_t *object, Error *error)
{
    if (!json_is_object(object))
        return error_set(error, "there is no object `fingerprint`");
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++) {
        char **const text = &fingerprint->fields[field];
        if (!read_text(text, object, fingerprint_key(field), error))
            return false;
        if (!*text)
            *text = mem_strdup("");
        if (strlen(*text) > 1000) /* each benchmark may get a copy */
            return error_set(error, "`%s` is longer than 1000 bytes", fingerprint_key(field));
    }
    return true;
}

static bool read_shard(Results *results, const json_t *object, Error *error)
{
    int64_t number, total;
    if (!object)
        return true;
    if (!read_count(&number, member(object, "number"), 1, "shard.number", error) ||
        !read_count(&total, member(object, "of"), 1, "shard.of", error))
        return false;
    results->shard = (unsigned)number;
    results->shards = (unsigned)total;
    return (number <= total && total <= RESULTS_MAX_SHARDS) ||
           error_set(error, "`shard` is out of range");
}

static bool read_run(Provenance *run, const json_t *object, Error *error)
{
    run->modified = !json_is_false(member(object, "modified"));
    return check_type(object, JSON_OBJECT, "run", error) &&
           read_text(&run->commit, object, "commit", error) &&
           read_text(&run->changes, object, "changes", error) &&
           read_text(&run->suite, object, "suite", error) &&
           read_text(&run->stale, object, "stale", error) &&
           read_texts(&run->skipped, object, "skipped", error) &&
           read_texts(&run->self_skipped, object, "self_skipped", error);
}

static bool read_functions(FunctionTable *table, const json_t *list, Error *error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *const joined = json_string_value(json_array_get(list, i));
        if (!joined)
            return error_set(error, "item %zu of `functions` is not a string", i + 1);
        function_table_append(table, joined);
    }
    return check_type(list, JSON_ARRAY, "functions", error);
}

static bool read_results(Results *results, const json_t *root, const char *folder, Error *error)
{
    int64_t format;
    if (!json_object_get(root, "format"))
        return error_set(error, "this is not a " RESULTS_FILE " of irgrind's: it has no `format`");
    if (!read_count(&format, member(root, "format"), 1, "format", error))
        return false;
    if (format > RESULTS_FORMAT)
        return error_set(error, "format %lld is newer than this irgrind's %d; upgrade it",
                         (long long)format, RESULTS_FORMAT);

    return read_fingerprint(&results->fingerprint, member(root, "fingerprint"), error) &&
           read_shard(results, member(root, "shard"), error) &&
           read_run(&results->run, member(root, "run"), error) &&
           read_functions(&results->functions, member(root, "functions"), error) &&
           read_benchmarks(results, member(root, "benchmarks"), folder, error);
}

static const char *likely_cause(const char *text, const json_error_t *problem)
{
    if (!text[strspn(text, " \t\r\n")])
        return "; the file is empty";
    if (strstr(text, "\n<<<<<<< "))
        return "; it has an unresolved merge conflict";
    if (strstr(text, "git-lfs"))
        return "; it is a Git LFS pointer, so run `git lfs pull`";
    if (strstr(text, "\nevents:"))
        return "; it looks like a profile, which `irgrind diff` compares";
    return json_error_code(problem) == json_error_premature_end_of_input ? "; it was cut short"
                                                                         : "";
}

bool results_parse(Results *results, const char *path, const char *text, size_t size, Error *error)
{
    *results = (Results){0};
    char *const decoded = encoding_decode(path, text, size, error);
    if (!decoded)
        return false;
    json_error_t problem;
    json_t *const root = json_loads(decoded, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        error_set(error, "%s:%d:%d: not valid JSON: %s%s", path, problem.line, problem.column,
                  problem.text, likely_cause(decoded, &problem));
    free(decoded);
    if (!root)
        return false;

    char *const folder = path_parent(path);
    const bool ok = read_results(results, root, folder, error) || error_prefix(error, "%s", path);
    free(folder);
    json_decref(root);
    if (!ok)
        results_free(results);
    return ok;
}
