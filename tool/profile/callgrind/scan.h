/* Takes fields off the front of a terminated line. A scan that fails leaves the cursor alone. */
#ifndef IRGRIND_PROFILE_CALLGRIND_SCAN_H
#define IRGRIND_PROFILE_CALLGRIND_SCAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

/* A profile is mostly numbers of a digit or two, which cost less than a call. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* The length of the word that `text` starts with. */
static inline size_t word_length(const char *text)
{
    return strcspn(text, " \t\r");
}

/* Takes `prefix`, if the text starts with it. */
static inline bool scan_prefix(const char **cursor, const char *prefix)
{
    if (!starts_with(*cursor, prefix))
        return false;
    *cursor += strlen(prefix);
    return true;
}

/* Takes the blanks after a field that stops at `end`. Fails if the field goes on. */
static inline bool scan_field_end(const char **cursor, const char *end)
{
    if (is_blank(*end))
        end = skip_blanks(end + 1);
    else if (*end)
        return false;
    *cursor = end;
    return true;
}

/* The value of a hex digit, or 16 or more for anything else. */
static inline unsigned hex_value(char c)
{
    return is_digit(c) ? (unsigned)(c - '0') : (unsigned char)((c | 0x20) - 'a') + 10U;
}

/* Takes a decimal or `0x` hex number of at most 64 bits. */
ALWAYS_INLINE bool scan_number(const char **cursor, uint64_t *number)
{
    const char *at = *cursor;
    if (!is_digit(*at))
        return false;
    uint64_t value = (uint64_t)(*at++ - '0');
    if (*at == 'x' && value == 0 && hex_value(at[1]) < 16) {
        for (at++; hex_value(*at) < 16; at++) {
            if (value > UINT64_MAX / 16)
                return false;
            value = value << 4 | hex_value(*at);
        }
    } else {
        for (; is_digit(*at); at++) {
            const unsigned digit = (unsigned)(*at - '0');
            if (value >= UINT64_MAX / 10 && value > (UINT64_MAX - digit) / 10)
                return false;
            value = value * 10 + digit;
        }
    }
    *cursor = at;
    *number = value;
    return true;
}

/* Takes a field that is a number of at most `limit`, and the blanks after it. */
ALWAYS_INLINE bool scan_field(const char **cursor, uint64_t limit, uint64_t *number)
{
    const char *at = *cursor;
    return scan_number(&at, number) && *number <= limit && scan_field_end(cursor, at);
}

/* Takes a field that is a cost: a signed number, or the `.` that old tools wrote for zero. */
ALWAYS_INLINE bool scan_cost(const char **cursor, int64_t *cost)
{
    const bool negative = **cursor == '-';
    const char *at = *cursor + negative;
    uint64_t magnitude = 0;
    if (!scan_field(&at, INT64_MAX, &magnitude) && !(*at == '.' && scan_field_end(&at, at + 1)))
        return false;
    *cursor = at;
    *cost = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

#endif
