/* The folder in which `irgrind history` keeps each commit's results; docs/history.md describes it.
 */
#ifndef IRGRIND_HISTORY_SERIES_COMMIT_STORE_H
#define IRGRIND_HISTORY_SERIES_COMMIT_STORE_H

#include "history/sequence.h"

#define COUNTS_FILE "counts.json"
#define COUNTS_FORMAT 1

/* Ends an error in reading a commit. */
#define STORE_REMEDY ". To count that commit again, remove its folder"

/* A commit's counts.json: what a chart needs, without the weight of its results. */
typedef struct {
    json_t *root; /* owns the rest, but for `digest` */
    const char *suite, *filter;
    const char *error;  /* why it has no results, or NULL */
    json_t *conditions; /* an object of texts. Two commits are comparable if those that both have
                           agree */
    json_t *names;      /* an array of distinct texts */
    json_t *metrics;    /* an object of arrays as long as `names`, of null or a count that is not
                           negative */
    json_t *failures;   /* an object of texts, by name */
    char *digest;       /* of the file */
} StoredCounts;

/* What the results of today's run are of. */
typedef struct {
    char *suite;  /* a digest of all that decides what is counted */
    char *filter; /* "" for all benchmarks */
    char *overlay;
} StoreKey;

/* Whether the store has anything for the commit. */
bool commit_store_has(const char *store, const char *commit);

/* Replaces what it has, in one step. */
bool commit_store_put(const char *store, const char *commit, const StoreKey *key,
                      const Measured *measured, Error *error);

/* Reads the counts of a commit that it has. An error leaves nothing to free. */
bool commit_store_get(const char *store, const char *commit, StoredCounts *counts, Error *error);

/* The same from memory. `path` names them in errors. */
bool stored_counts_parse(StoredCounts *counts, const char *path, const char *text, size_t size,
                         Error *error);

/* Frees what `counts` holds. A zeroed one is valid. */
void stored_counts_free(StoredCounts *counts);

#endif
