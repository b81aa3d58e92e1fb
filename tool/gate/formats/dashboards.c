/* The candidate's counts as Bencher and github-action-benchmark take them. They are over all of its
 * seeds, so that a history does not depend on the base. */
#include "gate/formats/formats.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/number.h"

static json_t *bmf_measures(const Result *result)
{
    json_t *const measures = json_object();
    VEC_EACH (metric, &result->metrics) {
        const Spread spread = spread_of(metric);
        json_t *const measure = json_pack("{sI}", "value", (json_int_t)spread.median);
        if (spread.min != spread.max) {
            json_object_set_new(measure, "lower_value", json_integer(spread.min));
            json_object_set_new(measure, "upper_value", json_integer(spread.max));
        }
        json_object_set_new(measures, metric->name, measure);
    }
    return measures;
}

void verdict_write_bmf(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    (void)style;
    json_t *const root = json_object();
    VEC_EACH (finding, &verdict->findings) {
        if (!finding->measured[SIDE_CANDIDATE])
            continue;
        json_t *const name = escape_json(finding->name);
        json_object_set_new(root, json_string_value(name),
                            bmf_measures(finding->results[SIDE_CANDIDATE]));
        json_decref(name);
    }
    json_write_and_free(root, out);
}

void verdict_write_github_benchmark(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    (void)style;
    json_t *const root = json_array();
    VEC_EACH (finding, &verdict->findings) {
        if (!finding->measured[SIDE_CANDIDATE])
            continue;
        const Spread spread = spread_of(finding->results[SIDE_CANDIDATE]->metrics.items);
        json_t *const entry = json_pack("{so ss sI}", "name", escape_json(finding->name), "unit",
                                        METRIC_INSTRUCTIONS, "value", (json_int_t)spread.median);
        if (spread.min != spread.max)
            json_object_set_new(entry, "range",
                                json_sprintf("%s to %s", number_count((uint64_t)spread.min).text,
                                             number_count((uint64_t)spread.max).text));
        json_array_append_new(root, entry);
    }
    json_write_and_free(root, out);
}
