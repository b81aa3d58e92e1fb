/* Measured commits, kept between runs. Losing any of it costs only time. */
#ifndef IRGRIND_HISTORY_CACHE_H
#define IRGRIND_HISTORY_CACHE_H

#include "results/results.h"

/* $XDG_CACHE_HOME/irgrind or ~/.cache/irgrind, for free(); NULL if there is no home. */
char *cache_default_folder(void);

/* The folder in `cache` for `commit` as measured under `key`, for free(). `objects` are the
 * programs and libraries outside the project that other revisions have just run. If those differ,
 * the machine may have come to load others for this commit too, though no file that it ran has
 * changed. */
char *cache_entry(const char *cache, const char *commit, const StrVec *key, const StrVec *objects);

/* Stores a copy of the results folder `from`, with the digests of `objects`: programs and libraries
 * outside the project. Drops the entry that has gone unused the longest. */
bool cache_put(const char *entry, const StrVec *objects, const char *from, Error *error);

/* Copies the entry to the results folder `to` and loads that, if it is whole and each of its
 * objects can be read and is unchanged. */
bool cache_get(const char *entry, const char *to, Results *results);

#endif
