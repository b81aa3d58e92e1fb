#include "gate/seeds.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return COMPARE(a, b);
}

/* The spread of `values`, each less its counterpart in `origins` unless that is NULL. */
static Spread spread_from(const int64_t *values, const int64_t *origins, size_t count)
{
    int64_t *const sorted = mem_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[i] - (origins ? origins[i] : 0);
    qsort(sorted, count, sizeof *sorted, ascending);
    const int64_t low = sorted[(count - 1) / 2], high = sorted[count / 2];
    const int64_t half_gap = (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
    const Spread spread = {low + half_gap, sorted[0], sorted[count - 1]};
    free(sorted);
    return spread;
}

Spread spread_of(const Metric *metric)
{
    return spread_from(metric->counts.items, NULL, metric->counts.count);
}

SeedComparison seeds_compare(const Metric *base, const Metric *candidate)
{
    const size_t seed_count =
        base->counts.count < candidate->counts.count ? base->counts.count : candidate->counts.count;
    return (SeedComparison){
        .seed_count = seed_count,
        .counts = {spread_from(base->counts.items, NULL, seed_count),
                   spread_from(candidate->counts.items, NULL, seed_count)},
        .delta = spread_from(candidate->counts.items, base->counts.items, seed_count),
    };
}
