/* Measured commits, kept between runs. Losing any of it costs only time. */
#ifndef IRGRIND_HISTORY_CACHE_H
#define IRGRIND_HISTORY_CACHE_H

#include "results/results.h"

/* $XDG_CACHE_HOME/irgrind or ~/.cache/irgrind, for free(); NULL if there is no home. */
char *cache_default_folder(void);

/* The folder in `cache` for the benchmarks of `commit` that `selection` names, for free(). */
char *cache_entry(const char *cache, const char *commit, const StrVec *selection);

/* The folder in `cache` for the history of the suite in that file, for free(). */
char *cache_history(const char *cache, const char *suite_path);

/* Whether the cache has another entry for the same commit. */
bool cache_has_sibling(const char *entry);

/* Keeps other runs from the cache, which may store the same commit under other conditions. Returns
 * a descriptor to close, or -1 if there is no cache to lock. */
int cache_lock(const char *cache);

/* Stores a copy of the results folder `from`, and the conditions under which it holds. Drops the
 * entry that has gone unused the longest. */
bool cache_put(const char *entry, const Bytes *conditions, const char *from, Error *error);

/* Reads an entry's conditions, if they are whole; free `items`. */
bool cache_get_conditions(const char *entry, Bytes *conditions);

/* Copies the entry to the results folder `to` and loads that, if it is whole. */
bool cache_get(const char *entry, const char *to, Results *results);

#endif
