/* Numbers, durations and dates as people type them. Every error gives the likely fix. */
#ifndef IRGRIND_BASE_PARSE_NUMBER_H
#define IRGRIND_BASE_PARSE_NUMBER_H

#include "base/error.h"

#include <stdint.h>

/* A whole number: "12000000", "12_000_000", "12,000,000", "12 000 000", "1.2e7", "12M". */
bool parse_count(int64_t *count, const char *text, Error *error);

/* A count from `least` to `most`. */
bool parse_count_between(unsigned *count, const char *text, unsigned least, unsigned most,
                         Error *error);

/* A percentage, "0.2%", "0,5 %" or "5", exactly: in millionths of one percent. */
bool parse_millionths(int64_t *millionths, const char *text, Error *error);

/* The same from 0 to 100, with any number of decimals. */
bool parse_share(double *percent, const char *text, Error *error);

/* "90", which means seconds, "500ms", "1.5 min", "1m30s". */
bool parse_duration(int64_t *milliseconds, const char *text, Error *error);

/* "2030-01-31" or "2030-01-31T12:00:00+01:00", by default in UTC; or seconds since 1970. */
bool parse_date(int64_t *seconds, const char *text, Error *error);

#endif
