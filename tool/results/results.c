#include "results/results.h"

#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>

const char *fingerprint_key(FingerprintField field)
{
    static const char *const keys[FINGERPRINT_FIELDS] = {
        "irgrind", "counting", "valgrind", "architecture", "cpu", "libc", "levers"};
    return keys[field];
}

bool fingerprints_differ_in(FingerprintField field, const Fingerprint *one,
                            const Fingerprint *other)
{
    if (field == FINGERPRINT_IRGRIND && *one->fields[FINGERPRINT_COUNTING] &&
        *other->fields[FINGERPRINT_COUNTING])
        return false;
    return strcmp(one->fields[field], other->fields[field]) != 0;
}

const Metric *metrics_find(const Metrics *metrics, const char *name)
{
    VEC_EACH (metric, metrics)
        if (strcmp(metric->name, name) == 0)
            return metric;
    return NULL;
}

Metric *metrics_add_count(Metrics *metrics, const char *name, int64_t count)
{
    if (!metrics_find(metrics, name))
        VEC_PUSH(metrics, (Metric){.name = mem_strdup(name)});
    Metric *const metric = (Metric *)metrics_find(metrics, name);
    VEC_PUSH(&metric->counts, count);
    return metric;
}

// NOLINTNEXTLINE(misc-no-recursion): a function's counts hold no further ones
static void metrics_free(Metrics *metrics)
{
    VEC_EACH (metric, metrics) {
        free(metric->name);
        free(metric->counts.items);
        free(metric->costs);
        free(metric->inner_calls);
        metrics_free(&metric->function_counts);
        free(metric->basis);
        json_decref(metric->by_name);
    }
    free(metrics->items);
    *metrics = (Metrics){0};
}

static void printed_free(Printed *printed)
{
    free(printed->output);
    free(printed->errors);
    *printed = (Printed){0};
}

ProjectData project_data_copy(const ProjectData *data)
{
    return (ProjectData){mem_strdup_optional(data->digest), data->bytes,
                         mem_strdup_optional(data->largest)};
}

void project_data_free(ProjectData *data)
{
    free(data->digest);
    free(data->largest);
    *data = (ProjectData){0};
}

static void drop_measurements(Result *result)
{
    printed_free(&result->printed);
    result->reported = false;
    strvec_free(&result->failures);
    strvec_free(&result->doubts);
    project_data_free(&result->data);
    json_decref(result->loaded);
    result->loaded = NULL;
    metrics_free(&result->metrics);
    strvec_free(&result->unpinned);
    strvec_free(&result->outside);
    free(result->profile);
    result->profile = NULL;
    free(result->error);
}

void result_fail(Result *result, const char *message)
{
    drop_measurements(result);
    result->error = mem_strdup(message);
}

const Result *results_previous_case(const Results *results, const Result *result)
{
    const Result *const previous = result > results->benchmarks.items ? result - 1 : NULL;
    return previous && previous->parent && result->parent &&
                   strcmp(previous->parent, result->parent) == 0
               ? previous
               : NULL;
}

size_t results_count_errors(const Results *results)
{
    size_t count = 0;
    VEC_EACH (result, &results->benchmarks)
        count += result->error != NULL;
    return count;
}

bool results_count_alike(const Results *one, const Results *other)
{
    bool alike = one->benchmarks.count == other->benchmarks.count;
    for (size_t i = 0; alike && i < one->benchmarks.count; i++) {
        const Result *const a = &one->benchmarks.items[i], *const b = &other->benchmarks.items[i];
        alike = !a->error && !b->error && result_instructions(a) == result_instructions(b) &&
                a->metrics.items[0].unrounded == b->metrics.items[0].unrounded;
    }
    return alike;
}

char *results_describe_self_skipped(const Results *results)
{
    enum { MOST_LISTED = 5 };
    if (!results->run.self_skipped.count)
        return NULL;
    char *const list = strvec_list_some(&results->run.self_skipped, MOST_LISTED);
    char *const sentence = mem_printf("Skipped by the framework, and so not measured: %s. If that "
                                      "goes by a variable, name it under `env`.",
                                      list);
    free(list);
    return sentence;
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
    drop_measurements(result);
    free(result->name);
    free(result->parent);
    free(result->named.all);
    free(result->named.data);
    json_decref(result->definition);
    json_decref(result->original.definition);
    printed_free(&result->original.printed);
    limits_free(&result->limits);
    free(result->levers);
    *result = (Result){0};
}

static void provenance_free(Provenance *run)
{
    free(run->commit);
    free(run->changes);
    free(run->suite);
    free(run->stale);
    strvec_free(&run->skipped);
    strvec_free(&run->self_skipped);
}

void results_free(Results *results)
{
    for (size_t i = 0; i < FINGERPRINT_FIELDS; i++)
        free(results->fingerprint.fields[i]);
    provenance_free(&results->run);
    VEC_EACH (result, &results->benchmarks)
        result_free(result);
    free(results->benchmarks.items);
    function_table_free(&results->functions);
    *results = (Results){0};
}
