/* Numbers as people read them, whatever the locale. Use `number_count(n).text` within the
 * expression that makes it. */
#ifndef IRGRIND_BASE_NUMBER_H
#define IRGRIND_BASE_NUMBER_H

#include <stdint.h>

typedef struct {
    char text[40];
} Number;

/* 1,234,567 */
Number number_count(uint64_t count);

/* +1,234 or -1,234 or 0 */
Number number_delta(int64_t delta);

/* 12.34%, from a value that is already in percent. */
Number number_percent(double percent);

/* +12.34% or -0.0004% or 0%: takes more decimals rather than show a change as none. An infinite
 * change, one from nothing, is "new". */
Number number_change(double percent);

/* `part` in percent of `whole`; 0 when `whole` is. */
double number_share(uint64_t part, uint64_t whole);

#endif
