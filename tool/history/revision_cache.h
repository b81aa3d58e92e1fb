/* Takes a revision's results to and from the workspace's cache, if it has one, and tells the user
 * why not. `run` is as conditions_of_run gives it. */
#ifndef IRGRIND_HISTORY_REVISION_CACHE_H
#define IRGRIND_HISTORY_REVISION_CACHE_H

#include "history/conditions.h"
#include "history/revision.h"

/* Stores what has just been measured, while it is still the copy: a commit, or a working tree that
 * is the same as its commit. */
void revision_cache_store(const Revision *revision, const Conditions *run);

/* Fills a prepared commit's results, if they are cached and still hold beside the measured
 * `candidate`. */
bool revision_cache_load(Revision *revision, const Revision *candidate, const Conditions *run);

#endif
