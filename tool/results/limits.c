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

Limits limits_copy(const Limits *limits)
{
    Limits copy = {.threshold = limits->threshold, .max = limits->max};
    VEC_EACH (limit, &limits->functions)
        VEC_PUSH(&copy.functions, (FunctionLimit){mem_strdup(limit->pattern), limit->threshold});
    return copy;
}

void limits_free(Limits *limits)
{
    VEC_EACH (limit, &limits->functions)
        free(limit->pattern);
    free(limits->functions.items);
    *limits = (Limits){0};
}
