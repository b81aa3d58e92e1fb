/* Two series of counts, one per seed, compared seed by seed. */
#ifndef IRGRIND_GATE_SEEDS_H
#define IRGRIND_GATE_SEEDS_H

#include "diff/path_pairing.h"
#include "results/results.h"

/* The median of an even number of values is their midpoint, rounded down. */
typedef struct {
    int64_t median, min, max;
} Spread;

typedef struct {
    size_t seed_count; /* that both sides ran */
    Spread counts[SIDES];
    Spread delta; /* of each seed's change */
    bool one_way; /* too many of those go the median's way for that to be chance */
} SeedComparison;

/* The spread of a metric over all of its seeds. */
Spread spread_of(const Metric *metric);

/* Over the seeds that both have. */
SeedComparison seeds_compare(const Metric *base, const Metric *candidate);

/* The median change in percent of the base's median. */
double seeds_percent(const SeedComparison *seeds);

/* The largest change that may come from an edit drawing other hash seeds or stack positions. It is
 * 0 if the seeds agree on the direction. The base's range bounds it, so that a change cannot excuse
 * itself by being erratic. */
int64_t seeds_noise(const SeedComparison *seeds);

#endif
