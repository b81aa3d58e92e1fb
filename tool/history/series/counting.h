/* Brings a store up to date for a range of commits. */
#ifndef IRGRIND_HISTORY_SERIES_COUNTING_H
#define IRGRIND_HISTORY_SERIES_COUNTING_H

#include "history/series/commit_store.h"

/* Appends the commits of `range`: A..B with A, A... with the commit where HEAD left A, or B with
 * all its first parents. NULL is HEAD's, from the oldest in `store` or else the last few. Unless
 * `last` is 0, only that many of the newest are kept. */
bool range_list(const Checkout *checkout, const char *range, size_t last, const char *store,
                Commits *commits, Error *error);

/* Keeps the Kth of N equal stretches. */
void range_shard(Commits *commits, unsigned shard, unsigned shards);

/* Measures and stores each commit that the store lacks, or has by another suite. With `retries`,
 * also those in which something failed. */
bool counting_run(Workspace *workspace, const Commits *commits, const char *store, bool retries,
                  Error *error);

#endif
