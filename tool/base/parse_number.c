#include "base/parse_number.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* 29 digits, which a unit's factor of up to 10^9 still leaves within 127 bits. */
#define MAX_DIGITS_VALUE ((__int128)100000000000000 * 100000000000000)

/* digits * 10^exponent */
typedef struct {
    __int128 digits;
    int exponent;
} Decimal;

/* A number's digits, and each separator with how many digits follow it. */
typedef struct {
    __int128 digits;
    size_t leading; /* digits before the first separator */
    size_t marks;
    char mark[8]; /* '.', ',' or '_', which stands for every other way to group */
    size_t following[8];
} Numeral;

typedef struct {
    const char *name;
    int64_t factor;
} Unit;

/* The length of the first of `choices` that `text` starts with, or 0. */
static size_t choice_length(const char *text, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, choices[i]))
            return strlen(choices[i]);
    return 0;
}

static size_t space_length(const char *text)
{
    static const char *const spaces[] = {" ", "\t", "\u00a0", "\u2009", "\u202f"};
    return choice_length(text, spaces, COUNT_OF(spaces));
}

static const char *skip_spaces(const char *text)
{
    for (size_t length; (length = space_length(text));)
        text += length;
    return text;
}

/* The length of a separator that has a digit after it, or 0. */
static size_t separator_length(const char *text)
{
    static const char *const marks[] = {".", ",", "_", "'", "\u2019"};
    const size_t length = space_length(text) + choice_length(text, marks, COUNT_OF(marks));
    return length && is_digit(text[length]) ? length : 0;
}

static bool scan_numeral(Numeral *numeral, const char **cursor, Error *error)
{
    *numeral = (Numeral){0};
    size_t *run = &numeral->leading;
    for (const char *at = *cursor;; *cursor = at) {
        const size_t separator = separator_length(at);
        if (is_digit(*at)) {
            if (numeral->digits >= MAX_DIGITS_VALUE || ++*run > 32)
                return error_set(error, "has too many digits");
            numeral->digits = numeral->digits * 10 + (*at++ - '0');
        } else if (separator && numeral->marks < COUNT_OF(numeral->mark)) {
            numeral->mark[numeral->marks] = (char)(*at == '.' || *at == ',' ? *at : '_');
            run = &numeral->following[numeral->marks++];
            at += separator;
        } else if (!*run) {
            return error_set(error, *at == '-' ? "must not be negative" : "is not a number");
        } else {
            return true;
        }
    }
}

/* Decides whether the last separator is the decimal one. Only "1,500" and "1.500" leave doubt. */
static bool find_point(const Numeral *numeral, bool whole, bool *has_point, Error *error)
{
    *has_point = false;
    if (!numeral->marks)
        return true;
    const size_t last = numeral->marks - 1;
    const char mark = numeral->mark[last];
    *has_point = mark != '_' && (last == 0 || numeral->mark[0] != mark);
    const bool ambiguous = *has_point && last == 0 && numeral->following[0] == 3 &&
                           numeral->leading <= 3 && numeral->digits >= 1000;
    if (ambiguous && whole && mark == ',')
        *has_point = false;
    else if (ambiguous && (whole || mark == ','))
        return error_set(error, "is ambiguous; write %lld%s", (long long)numeral->digits,
                         whole ? " if that is meant" : " for thousands, or a point for decimals");

    /* Groups are of three, or of two before the last as in India. */
    const size_t groups = numeral->marks - *has_point;
    for (size_t i = 0; i < groups; i++) {
        const size_t size = numeral->following[i];
        if (!numeral->leading || numeral->mark[i] != numeral->mark[0] ||
            (size != 3 && (size != 2 || i + 1 == groups)))
            return error_set(error, "is ambiguous; group digits in threes, as in 12_000_000");
    }
    return true;
}

/* With `counting`, a number that has no unit after it is expected to be whole. */
static bool scan_decimal(Decimal *decimal, const char **cursor, bool counting, Error *error)
{
    const char *at = skip_spaces(*cursor);
    at += *at == '+';
    Numeral numeral;
    bool has_point;
    if (!scan_numeral(&numeral, &at, error) ||
        !find_point(&numeral, counting && !*skip_spaces(at), &has_point, error))
        return false;
    *decimal =
        (Decimal){numeral.digits, has_point ? -(int)numeral.following[numeral.marks - 1] : 0};
    at += *at == '.' && !numeral.marks;
    if ((*at == 'e' || *at == 'E') && is_digit(at[1 + (at[1] == '+' || at[1] == '-')])) {
        char *end;
        const long exponent = strtol(at + 1, &end, 10);
        if (exponent < -32 || exponent > 32)
            return error_set(error, "is out of range");
        decimal->exponent += (int)exponent;
        at = end;
    }
    *cursor = skip_spaces(at);
    return true;
}

/* Stores decimal * factor, which must be whole; `too_fine` is the complaint if it is not. */
static bool scale(int64_t *value, Decimal decimal, int64_t factor, const char *too_fine,
                  Error *error)
{
    __int128 product = decimal.digits * factor;
    for (; decimal.exponent < 0; decimal.exponent++, product /= 10)
        if (product % 10)
            return error_set(error, "%s", too_fine);
    for (; decimal.exponent > 0 && product <= INT64_MAX; decimal.exponent--)
        product *= 10;
    if (product > INT64_MAX)
        return error_set(error, "is too large");
    *value = (int64_t)product;
    return true;
}

/* Consumes a run of letters. Returns its unit's factor, or 0. */
static int64_t scan_unit(const char **cursor, const Unit *units, size_t count)
{
    const char *const word = *cursor;
    size_t length = 0;
    while (isalpha((unsigned char)word[length]))
        length++;
    *cursor = skip_spaces(word + length);
    for (size_t i = 0; i < count; i++)
        if (strlen(units[i].name) == length && strncasecmp(word, units[i].name, length) == 0)
            return units[i].factor;
    return 0;
}

/* Makes the text the subject of the error. */
static bool quote_input(const char *text, Error *error)
{
    return error_set(error, "'%.60s' %s", text, error->message);
}

bool parse_count(int64_t *count, const char *text, Error *error)
{
    static const Unit units[] = {{"", 1}, {"k", 1000}, {"M", 1000000}, {"G", 1000000000}};
    const char *at = text;
    Decimal decimal;
    if (!scan_decimal(&decimal, &at, true, error))
        return quote_input(text, error);
    const int64_t factor = scan_unit(&at, units, COUNT_OF(units));
    if (!factor || *at)
        return error_set(error, "'%.60s' is not a count; write it as 1500000 or 1.5M (k, M or G)",
                         text);
    return scale(count, decimal, factor, "is not a whole number", error) ||
           quote_input(text, error);
}

bool parse_count_between(unsigned *count, const char *text, unsigned least, unsigned most,
                         Error *error)
{
    int64_t value = 0;
    if (!parse_count(&value, text, error) || value < least || value > most)
        return error_set(error, "'%.60s' is not a whole number from %u to %u", text, least, most);
    *count = (unsigned)value;
    return true;
}

/* The one grammar of a percentage: a decimal number, and perhaps a % sign. */
static bool scan_percentage(Decimal *decimal, const char *text, Error *error)
{
    const char *at = text;
    if (!scan_decimal(decimal, &at, false, error))
        return quote_input(text, error);
    return !*skip_spaces(at + (*at == '%')) ||
           error_set(error, "'%.60s' is not a percentage; write it as 0.5%%", text);
}

bool parse_millionths(int64_t *millionths, const char *text, Error *error)
{
    Decimal decimal = {0};
    return scan_percentage(&decimal, text, error) &&
           (scale(millionths, decimal, 1000000, "has more than six decimals", error) ||
            quote_input(text, error));
}

bool parse_share(double *percent, const char *text, Error *error)
{
    Decimal decimal = {0};
    const bool is_number = scan_percentage(&decimal, text, error);
    const double digits = (double)decimal.digits, power = pow(10, abs(decimal.exponent));
    *percent = decimal.exponent < 0 ? digits / power : digits * power;
    return (is_number && *percent <= 100) ||
           error_set(error, "'%.60s' is not a percentage from 0 to 100", text);
}

bool parse_duration(int64_t *milliseconds, const char *text, Error *error)
{
    enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, YEAR_IN_HOURS = 365 * 24 };
    static const Unit units[] = {
        {"ms", 1},           {"s", SECOND}, {"sec", SECOND}, {"secs", SECOND}, {"second", SECOND},
        {"seconds", SECOND}, {"m", MINUTE}, {"min", MINUTE}, {"mins", MINUTE}, {"minute", MINUTE},
        {"minutes", MINUTE}, {"h", HOUR},   {"hr", HOUR},    {"hour", HOUR},   {"hours", HOUR},
    };
    *milliseconds = 0;
    const char *at = text;
    do {
        const bool first = at == text;
        Decimal decimal;
        const bool is_number = scan_decimal(&decimal, &at, false, error);
        if (!is_number && first)
            return quote_input(text, error);
        const int64_t factor = first && !*at ? SECOND : scan_unit(&at, units, COUNT_OF(units));
        if (!is_number || !factor)
            return error_set(error, "'%.60s' is not a duration; write it as 500ms, 90s or 1m30s",
                             text);
        int64_t part = 0;
        if (!scale(&part, decimal, factor, "is finer than a millisecond", error))
            return quote_input(text, error);
        if (part > (int64_t)YEAR_IN_HOURS * HOUR - *milliseconds)
            return error_set(error, "'%.60s' is longer than a year", text);
        *milliseconds += part;
    } while (*at);
    return true;
}

bool parse_date(int64_t *seconds, const char *text, Error *error)
{
    static const char *const forms[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y-%m-%dT%R", "%Y-%m-%d %R",
                                        "%Y-%m-%d"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm date = {0};
        const char *rest = strptime(text, forms[i], &date);
        if (rest && *rest)
            rest = strptime(rest, "%z", &date);
        if (!rest || *rest)
            continue;
        const int day = date.tm_mday;
        const long offset = date.tm_gmtoff;
        *seconds = timegm(&date) - offset;
        if (date.tm_mday == day && *seconds >= 0)
            return true;
    }
    if (*text && !text[strspn(text, "0123456789_")] && parse_count(seconds, text, error))
        return true;
    return error_set(error,
                     "'%.60s' is not a date from 1970 on; write it as 2030-01-31, as "
                     "2030-01-31T12:00:00Z or in seconds since 1970",
                     text);
}
