/* How much a benchmark may cost and grow. The suite states it and the results carry it along. */
#ifndef IRGRIND_RESULTS_LIMITS_H
#define IRGRIND_RESULTS_LIMITS_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

/* Percentages are held exactly, as millionths of one percent. */
#define ONE_PERCENT INT64_C(1000000)

#define DEFAULT_THRESHOLD ((Threshold){.relative = true, .amount = ONE_PERCENT / 5})

/* The growth that still passes. */
typedef struct {
    bool relative;  /* `amount` is in ONE_PERCENT units of the base, else in instructions */
    int64_t amount; /* never negative */
} Threshold;

/* Holds for the inclusive cost of each function whose name matches the glob. */
typedef struct {
    char *pattern;
    Threshold threshold;
} FunctionLimit;

typedef struct {
    Threshold threshold;
    int64_t max; /* a hard budget of instructions; 0 for none */
    VEC(FunctionLimit) functions;
} Limits;

typedef struct {
    char text[32];
} ThresholdText;

/* Reads "0.2%", "0,5 %", "12_000", "1.5M" and the like. The error gives the likely fix. */
bool threshold_parse(Threshold *threshold, const char *text, Error *error);

/* "0.2%" or "12000", which threshold_parse reads back exactly. */
ThresholdText threshold_text(Threshold threshold);

/* The largest growth from `base` instructions that passes. */
int64_t threshold_allowance(Threshold threshold, int64_t base);

/* A copy that shares nothing with `limits`. */
Limits limits_copy(const Limits *limits);

/* Frees what `limits` holds. */
void limits_free(Limits *limits);

#endif
