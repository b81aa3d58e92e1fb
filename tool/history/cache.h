/* Measured bases, kept between runs of `gate --against`. Losing any of it costs only time. */
#ifndef IRGRIND_HISTORY_CACHE_H
#define IRGRIND_HISTORY_CACHE_H

#include "results/results.h"

/* $XDG_CACHE_HOME/irgrind or ~/.cache/irgrind, for free(); NULL if there is no home. */
char *cache_default_folder(void);

/* The folder in `cache` for `commit` as measured under `conditions`, for free(). */
char *cache_entry(const char *cache, const char *commit, const StrVec *conditions);

/* Loads the entry, if it is there and whole. */
bool cache_get(const char *entry, Results *results);

/* Stores a copy of `results`, and drops the entries that have gone unused the longest. */
bool cache_put(const char *entry, Results *results, Error *error);

#endif
