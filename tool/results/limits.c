#include "results/limits.h"

#include "base/parse_number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool threshold_parse(Threshold *threshold, const char *text, Error *error)
{
    threshold->relative = strchr(text, '%') != NULL;
    if (threshold->relative)
        return parse_millionths(&threshold->amount, text, error);

    /* Nobody writes decimals to mean a few instructions. */
    const size_t units = strspn(text, "0123456789");
    if (units <= 2 && (text[units] == '.' || text[units] == ',')) {
        const size_t decimals = strspn(text + units + 1, "0123456789");
        if (decimals && !text[units + 1 + decimals] && (decimals != 3 || !units || *text == '0'))
            return error_set(error,
                             "'%.60s' is ambiguous; write %.60s%% or a count of instructions", text,
                             text);
    }
    return parse_count(&threshold->amount, text, error);
}

ThresholdText threshold_text(Threshold threshold)
{
    ThresholdText result;
    if (!threshold.relative) {
        snprintf(result.text, sizeof result.text, "%" PRId64, threshold.amount);
        return result;
    }
    int length = snprintf(result.text, sizeof result.text, "%" PRId64 ".%06" PRId64,
                          threshold.amount / ONE_PERCENT, threshold.amount % ONE_PERCENT);
    while (result.text[length - 1] == '0')
        length--;
    length -= result.text[length - 1] == '.';
    memcpy(result.text + length, "%", sizeof "%");
    return result;
}

int64_t threshold_allowance(Threshold threshold, int64_t base)
{
    if (!threshold.relative)
        return threshold.amount;
    const __int128 allowance = (__int128)base * threshold.amount / ONE_PERCENT / 100;
    return allowance > INT64_MAX ? INT64_MAX : (int64_t)allowance;
}

MetricLimits *limits_add(Limits *limits, const char *metric)
{
    const Threshold usual = {.relative = true, .amount = ONE_PERCENT / 5};
    VEC_PUSH(limits, (MetricLimits){.metric = mem_strdup(metric), .threshold = usual});
    return &limits->items[limits->count - 1];
}

Limits limits_copy_thresholds(const Limits *limits)
{
    Limits copy = {0};
    VEC_EACH (one, limits) {
        MetricLimits *const added = limits_add(&copy, one->metric);
        added->threshold = one->threshold;
        added->floor = one->floor;
    }
    return copy;
}

Limits limits_copy(const Limits *limits)
{
    Limits copy = limits_copy_thresholds(limits);
    for (size_t i = 0; i < copy.count; i++) {
        copy.items[i].max = limits->items[i].max;
        VEC_EACH (limit, &limits->items[i].functions)
            VEC_PUSH(
                &copy.items[i].functions,
                (FunctionLimit){mem_strdup(limit->pattern), limit->threshold, limit->is_optional});
    }
    return copy;
}

void limits_free(Limits *limits)
{
    VEC_EACH (one, limits) {
        VEC_EACH (limit, &one->functions)
            free(limit->pattern);
        free(one->functions.items);
        free(one->metric);
    }
    free(limits->items);
    *limits = (Limits){0};
}
