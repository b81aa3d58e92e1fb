#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static Number grouped(char sign, uint64_t magnitude)
{
    char digits[21];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, magnitude);
    Number number = {{sign}};
    char *at = sign ? number.text + 1 : number.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
    return number;
}

Number number_count(uint64_t count)
{
    return grouped('\0', count);
}

Number number_delta(int64_t delta)
{
    if (delta < 0)
        return grouped('-', -(uint64_t)delta);
    return grouped(delta > 0 ? '+' : '\0', (uint64_t)delta);
}

Number number_percent(double percent)
{
    Number number;
    snprintf(number.text, sizeof number.text, "%.2f%%", percent);
    return number;
}

Number number_change(double percent)
{
    if (percent == 0)
        return (Number){"0%"};
    if (!isfinite(percent))
        return (Number){"new"};
    const int needed = (int)ceil(-log10(fabs(percent)));
    Number number;
    snprintf(number.text, sizeof number.text, "%+.*f%%", needed > 2 ? needed : 2, percent);
    return number;
}

double number_share(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}
