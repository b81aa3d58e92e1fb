/* Any bytes are either a commit's counts that a timeline can rely on, or refused by name. */
#include "target.h"

#include "history/series/commit_store.h"

#undef NDEBUG
#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    StoredCounts counts;
    Error error;
    if (!stored_counts_parse(&counts, "input", (const char *)data, size, &error)) {
        assert(strncmp(error.message, "input", strlen("input")) == 0);
        return 0;
    }
    assert(counts.suite && counts.filter && json_is_object(counts.conditions));
    for (size_t row = 0; row < json_array_size(counts.names); row++) {
        const char *const name = json_string_value(json_array_get(counts.names, row)), *metric;
        assert(name);
        json_t *column, *const failure = json_object_get(counts.failures, name);
        assert(!failure || json_is_string(failure));
        json_object_foreach (counts.metrics, metric, column) {
            const json_t *const count = json_array_get(column, row);
            assert(json_is_null(count) ||
                   (json_is_integer(count) && json_integer_value(count) >= 0));
        }
    }
    stored_counts_free(&counts);
    return 0;
}
