#include "history/series/commit_store.h"

#include "base/digest.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "gate/seeds.h"

#include <unistd.h>

enum { MAX_COUNTS_SIZE = 16 << 20, MAX_METRICS = 65 };

bool commit_store_has(const char *store, const char *commit)
{
    return file_is_in(store, commit);
}

/* Writing. */

static json_t *first_line_json(const char *text)
{
    char *const line = mem_strndup(text, strcspn(text, "\n"));
    json_t *const string = escape_json(line);
    free(line);
    return string;
}

static json_t *column_json(const Results *results, const char *name)
{
    json_t *const column = json_array();
    VEC_EACH (result, &results->benchmarks) {
        const Metric *const metric = result_metric(result, name);
        json_array_append_new(column,
                              metric ? json_integer(spread_of(metric).median) : json_null());
    }
    return column;
}

static void add_results(json_t *root, const Results *results)
{
    json_t *const names = json_array(), *const metrics = json_object();
    json_t *const failures = json_object();
    VEC_EACH (result, &results->benchmarks) {
        json_t *const name = escape_json(result->name);
        json_array_append_new(names, name);
        if (result->error)
            json_object_set_new(failures, json_string_value(name), first_line_json(result->error));
        VEC_EACH (metric, &result->metrics)
            if (!json_object_get(metrics, metric->name))
                json_object_set_new(metrics, metric->name, column_json(results, metric->name));
    }
    json_object_set_new(root, "names", names);
    json_object_set_new(root, "metrics", metrics);
    json_object_set_new(root, "failures", failures);
}

static bool write_counts(const char *folder, const StoreKey *key, const Measured *measured,
                         Error *error)
{
    char *const results = path_join(folder, RESULTS_FILE), *const digest = digest_file(results);
    json_t *const conditions = measured->toolchain ? json_copy(measured->toolchain) : json_object();
    json_object_set_new(conditions, "`overlay`", json_string(key->overlay));
    json_t *const root = json_pack("{si ss so so? ss? so}", "format", COUNTS_FORMAT, "suite",
                                   key->suite, "filter", escape_json(key->filter), "error",
                                   measured->error ? escape_json(measured->error) : NULL, "results",
                                   digest, "conditions", conditions);
    add_results(root, &measured->results);
    char *const compact = json_dumps(root, JSON_COMPACT), *const text = mem_printf("%s\n", compact);
    char *const path = path_join(folder, COUNTS_FILE);
    const bool ok = file_write(path, text, strlen(text), error);
    free(path);
    free(text);
    free(compact);
    json_decref(root);
    free(digest);
    free(results);
    return ok;
}

bool commit_store_put(const char *store, const char *commit, const StoreKey *key,
                      const Measured *measured, Error *error)
{
    char *const folder = path_join(store, commit);
    char *const staging = mem_printf("%s/.%s-%d", store, commit, getpid());
    const bool ok = file_make_folders(staging, error) &&
                    (measured->error || results_save(&measured->results, staging, error)) &&
                    write_counts(staging, key, measured, error) &&
                    file_remove_tree(folder, error) &&
                    (rename(staging, folder) == 0 || error_errno(error, "cannot make %s", folder));
    Error ignored;
    file_remove_tree(staging, &ignored);
    free(staging);
    free(folder);
    return ok;
}

/* Reading. */

static bool is_object_of_texts(json_t *object)
{
    bool ok = json_is_object(object);
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        ok = ok && json_is_string(value);
    return ok;
}

static bool is_list_of_names(const json_t *names)
{
    Interner seen = {0};
    bool ok = json_is_array(names);
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *const name = json_string_value(json_array_get(names, i));
        ok = name && intern_number(&seen, name) == i;
    }
    interner_free(&seen);
    return ok;
}

static bool has_columns(json_t *metrics, size_t length)
{
    bool ok = json_is_object(metrics) && json_object_size(metrics) <= MAX_METRICS;
    const char *name;
    json_t *column;
    json_object_foreach (metrics, name, column) {
        ok = ok && json_is_array(column) && json_array_size(column) == length;
        for (size_t i = 0; ok && i < length; i++) {
            const json_t *const count = json_array_get(column, i);
            ok = json_is_null(count) || (json_is_integer(count) && json_integer_value(count) >= 0);
        }
    }
    return ok;
}

static bool unpack(StoredCounts *counts, Error *error)
{
    json_t *const root = counts->root, *failure;
    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format > COUNTS_FORMAT)
        return error_set(error, "it has format %lld, of a newer irgrind", format);
    json_error_t problem;
    if (json_unpack_ex(root, &problem, 0, "{ss ss so so so so so}", "suite", &counts->suite,
                       "filter", &counts->filter, "error", &failure, "conditions",
                       &counts->conditions, "names", &counts->names, "metrics", &counts->metrics,
                       "failures", &counts->failures) != 0)
        return error_set(error, "%s", problem.text);
    counts->error = json_string_value(failure);
    const char *const wrong = format != COUNTS_FORMAT                    ? "format"
                              : !counts->error && !json_is_null(failure) ? "error"
                              : !is_object_of_texts(counts->conditions)  ? "conditions"
                              : !is_object_of_texts(counts->failures)    ? "failures"
                              : !is_list_of_names(counts->names)         ? "names"
                              : !has_columns(counts->metrics, json_array_size(counts->names))
                                  ? "metrics"
                                  : NULL;
    return !wrong || error_set(error, "its `%s` is not as irgrind writes it", wrong);
}

bool stored_counts_parse(StoredCounts *counts, const char *path, const char *text, size_t size,
                         Error *error)
{
    json_error_t problem;
    *counts = (StoredCounts){json_loadb(text, size, JSON_REJECT_DUPLICATES, &problem),
                             .digest = digest_bytes(text, size)};
    if (counts->root ? unpack(counts, error) : error_set(error, "%s", problem.text))
        return true;
    stored_counts_free(counts);
    return error_prefix(error, "%s", path);
}

bool commit_store_get(const char *store, const char *commit, StoredCounts *counts, Error *error)
{
    char *const path = mem_printf("%s/%s/" COUNTS_FILE, store, commit);
    size_t size;
    char *const text = file_read(path, MAX_COUNTS_SIZE, &size, error);
    const bool ok = text && stored_counts_parse(counts, path, text, size, error);
    free(text);
    free(path);
    return ok || error_append(error, STORE_REMEDY);
}

void stored_counts_free(StoredCounts *counts)
{
    json_decref(counts->root);
    free(counts->digest);
    *counts = (StoredCounts){0};
}
