/* Any bytes are either a suite that the runner can rely on, or refused with a place. */
#include "target.h"

#include "suite/suite.h"

#include "base/path.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_threshold(Threshold threshold)
{
    Threshold again;
    Error error;
    const bool parsed = threshold_parse(&again, threshold_text(threshold).text, &error);
    assert(parsed && again.relative == threshold.relative && again.amount == threshold.amount);
    assert(threshold_allowance(threshold, INT64_MAX) >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Suite suite;
    Error error;
    if (!suite_parse(&suite, "input", (const char *)data, size, &error)) {
        assert(strncmp(error.message, "input", strlen("input")) == 0);
        return 0;
    }
    assert(suite.benchmarks.count > 0);
    VEC_EACH (benchmark, &suite.benchmarks) {
        assert(*benchmark->name && !path_escapes(benchmark->name));
        assert(*benchmark->command.items[0] && !benchmark->command.items[benchmark->command.count]);
        assert(benchmark->seeds > 0 && benchmark->timeout_ms >= 0 &&
               benchmark->limits.items[0].max >= 0);
        check_threshold(benchmark->limits.items[0].threshold);
        VEC_EACH (limit, &benchmark->limits.items[0].functions)
            check_threshold(limit->threshold);
    }
    suite_free(&suite);
    return 0;
}
