/* How much a benchmark may cost and grow. The suite states it and the results carry it along. */
#ifndef IRGRIND_RESULTS_LIMITS_H
#define IRGRIND_RESULTS_LIMITS_H

#include "base/error.h"
#include "base/vec.h"
#include "protocol/extension.h"

#include <stdint.h>

/* The one metric that every benchmark has: what ran. */
#define METRIC_INSTRUCTIONS "instructions"

/* The same with the C library's routines priced by their work, which layout cannot move. */
#define METRIC_STEADY EVENT_STEADY

/* The others that a suite may set limits on. */
/* clang-format off */
#define LIMITED_METRICS(METRIC) \
    METRIC(EVENT_CYCLES) METRIC(EVENT_L1_MISSES) METRIC(EVENT_LL_MISSES) \
    METRIC(EVENT_BRANCH_MISSES) METRIC(EVENT_ALLOCATIONS) METRIC(EVENT_ALLOCATED_BYTES) \
    METRIC(EVENT_PEAK_BYTES) METRIC(EVENT_SYSCALLS)
/* clang-format on */

/* Percentages are held exactly, as millionths of one percent. */
#define ONE_PERCENT INT64_C(1000000)

/* The growth that still passes. */
typedef struct {
    bool relative;  /* `amount` is in ONE_PERCENT units of the base, else a count */
    int64_t amount; /* never negative */
} Threshold;

/* Holds for the inclusive cost of each function whose name matches the glob. */
typedef struct {
    char *pattern;
    Threshold threshold;
    bool is_optional; /* it may match none; no file holds this */
} FunctionLimit;

typedef struct {
    char *metric;
    Threshold threshold;
    int64_t floor; /* a change of at most this passes every threshold, those of functions too */
    int64_t max;   /* a hard budget; 0 for none */
    VEC(FunctionLimit) functions;
} MetricLimits;

/* The metrics that are judged, each once. The first is always METRIC_INSTRUCTIONS. */
typedef VEC(MetricLimits) Limits;

typedef struct {
    char text[32];
} ThresholdText;

/* Reads "0.2%", "0,5 %", "12_000", "1.5M" and the like. The error gives the likely fix. */
bool threshold_parse(Threshold *threshold, const char *text, Error *error);

/* "0.2%" or "12000", which threshold_parse reads back exactly. */
ThresholdText threshold_text(Threshold threshold);

/* The largest growth from `base` that passes. */
int64_t threshold_allowance(Threshold threshold, int64_t base);

/* Appends limits for `metric`, with the default threshold. The pointer is good until the next call.
 */
MetricLimits *limits_add(Limits *limits, const char *metric);

/* Copies that share nothing with `limits`: of all, and of the thresholds and floors alone. */
Limits limits_copy(const Limits *limits);
Limits limits_copy_thresholds(const Limits *limits);

/* Frees what `limits` holds. */
void limits_free(Limits *limits);

#endif
