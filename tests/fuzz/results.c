/* Any bytes are either results that the gate can rely on, or refused by name. */
#include "target.h"

#include "gate/verdict.h"
#include "results/function_costs.h"
#include "results/results.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_metric(const Results *results, const Result *result, const Metric *metric)
{
    assert(metric->counts.count > 0 && metric->counts.items[0] >= 0);
    SymbolCosts costs;
    Error error;
    if (function_costs_unpack(&costs, &results->functions, result, metric, &error)) {
        int64_t sum = 0;
        VEC_EACH (cost, &costs.symbols) {
            const Function *const function = &results->functions.list.items[cost->symbol];
            assert(!strchr(function->name, '\t') && !strchr(function->file, '\t') &&
                   function->object);
            sum += cost->self;
        }
        assert(!costs.symbols.count || sum == metric->counts.items[0]);
    }
    symbol_costs_free(&costs);
}

static void check_result(const Results *results, const Result *result)
{
    assert(result->name && result->levers && result->iterations > 0);
    assert(strcmp(result->limits.items[0].metric, METRIC_INSTRUCTIONS) == 0);
    assert(result->error ? !result->metrics.count : result_instructions(result) > 0);
    VEC_EACH (metric, &result->metrics)
        check_metric(results, result, metric);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Results results, joined = {0};
    Error error;
    if (!results_parse(&results, "input", (const char *)data, size, &error)) {
        assert(strncmp(error.message, "input", strlen("input")) == 0);
        return 0;
    }
    VEC_EACH (result, &results.benchmarks)
        check_result(&results, result);
    const Policy policy = {0};
    Verdict verdict = verdict_judge(&results, &results, &policy);
    assert(!verdict.counts[OUTCOME_IMPROVED] && !verdict.counts[OUTCOME_WITHIN]);
    verdict_free(&verdict);
    if (results_move(&results, &joined, &error)) {
        VEC_EACH (result, &joined.benchmarks)
            check_result(&joined, result);
    }
    results_free(&joined);
    results_free(&results);
    return 0;
}
