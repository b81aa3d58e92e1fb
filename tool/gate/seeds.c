#include "gate/seeds.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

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

/* A sign test: how many of `count` seeds may dissent, such that chance gives that few less than
 * once in 40 times. Up to 8 seeds, it is none. */
static size_t allowed_dissent(size_t count)
{
    double chance = 1; /* of exactly `dissent` */
    for (size_t i = 0; i < count; i++)
        chance /= 2;
    size_t dissent = 0;
    for (double at_most = chance; chance > 0; dissent++) {
        chance *= (double)(count - dissent) / (double)(dissent + 1);
        if ((at_most += chance) > 1.0 / 40)
            break;
    }
    return dissent;
}

static bool goes_one_way(const Metric *base, const Metric *candidate, size_t count)
{
    size_t up = 0, down = 0;
    for (size_t i = 0; i < count; i++) {
        up += candidate->counts.items[i] > base->counts.items[i];
        down += candidate->counts.items[i] < base->counts.items[i];
    }
    return count - MAX(up, down) <= allowed_dissent(count);
}

SeedComparison seeds_compare(const Metric *base, const Metric *candidate)
{
    const size_t seed_count = MIN(base->counts.count, candidate->counts.count);
    return (SeedComparison){
        .seed_count = seed_count,
        .counts = {spread_from(base->counts.items, NULL, seed_count),
                   spread_from(candidate->counts.items, NULL, seed_count)},
        .delta = spread_from(candidate->counts.items, base->counts.items, seed_count),
        .one_way = goes_one_way(base, candidate, seed_count),
    };
}

double seeds_percent(const SeedComparison *seeds)
{
    const int64_t base = seeds->counts[SIDE_BASE].median, delta = seeds->delta.median;
    return !delta ? 0 : base ? 100 * (double)delta / (double)base : INFINITY;
}

int64_t seeds_noise(const SeedComparison *seeds)
{
    const Spread base = seeds->counts[SIDE_BASE];
    const __int128 disagreement = (__int128)seeds->delta.max - seeds->delta.min;
    return seeds->one_way ? 0 : (int64_t)MIN(base.max - base.min, disagreement);
}
