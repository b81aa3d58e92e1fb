/* Any bytes are either results that the gate can rely on, or refused by name. */
#include "target.h"

#include "results/results.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_result(const Results *results, const Result *result)
{
    assert(result->name && result->levers);
    assert(result->error
               ? !result->counts.count
               : result->instructions > 0 && result->counts.items[0] == result->instructions);
    FunctionCosts costs;
    Error error;
    if (!results_functions(results, result, &costs, &error))
        return;
    int64_t sum = 0;
    VEC_EACH (cost, &costs) {
        assert(!strchr(cost->name, '\t') && !strchr(cost->file, '\t') && cost->object);
        sum += cost->self;
    }
    assert(!costs.count || sum == result->instructions);
    free(costs.items);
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
    if (results_move(&results, &joined, &error)) {
        VEC_EACH (result, &joined.benchmarks)
            check_result(&joined, result);
    }
    results_free(&joined);
    results_free(&results);
    return 0;
}
