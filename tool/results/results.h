/* What a run of a suite measured: results.json in memory; docs/results-format.md describes it. */
#ifndef IRGRIND_RESULTS_RESULTS_H
#define IRGRIND_RESULTS_RESULTS_H

#include "base/strvec.h"
#include "results/limits.h"

#define RESULTS_FORMAT 1
#define RESULTS_MAX_SHARDS 10000
#define RESULTS_FILE "results.json"

typedef enum {
    FINGERPRINT_IRGRIND,
    FINGERPRINT_VALGRIND,
    FINGERPRINT_ARCHITECTURE,
    FINGERPRINT_CPU,    /* the features that a program sees */
    FINGERPRINT_LIBC,   /* its build id */
    FINGERPRINT_LEVERS, /* the suite's, less any that the machine refused */
    FINGERPRINT_FIELDS
} FingerprintField;

/* What must agree for two counts to be comparable. Compare the fields as text; none is NULL. */
typedef struct {
    char *fields[FINGERPRINT_FIELDS];
} Fingerprint;

/* The field's key in results.json, such as "libc". */
const char *fingerprint_key(FingerprintField field);

/* A function's three names, as in the profile, and what it cost in one benchmark. */
typedef struct {
    const char *object, *file, *name; /* owned by the Results */
    int64_t self, inclusive, calls;
    uint32_t id; /* its place in results_all_functions; not read by results_set_functions */
} FunctionCost;

typedef VEC(FunctionCost) FunctionCosts;

/* One benchmark. A labelled dump is one of its own, NAME/LABEL, that follows the whole, NAME. */
typedef struct {
    char *name;
    char *error;          /* why nothing was measured, with the end of its stderr; else NULL */
    int64_t instructions; /* under the first seed, like the profile and the functions; 0 on error */
    VEC(int64_t) counts;  /* under each seed in turn, so at least one; none on error */
    Limits limits;
    char *levers;    /* those it ran under; part of the fingerprint, to be compared as text */
    StrVec unpinned; /* why the count may not repeat; empty when it is exact */
    char *profile;   /* a path to open; NULL if none. A committed results.json outlives the file */
    char *costs;     /* packed; see results_functions */
} Result;

typedef struct FunctionTable FunctionTable;

typedef struct {
    Fingerprint fingerprint;
    unsigned shard, shards; /* K of N; both 0 for a whole suite, and once shards are joined */
    VEC(Result) benchmarks; /* names are distinct */
    FunctionTable *functions;
} Results;

/* Reads a results.json, a folder that holds one, or a folder of shard folders, which must be all
 * the shards of one run. Refuses a folder with both, and a newer format. An error leaves nothing to
 * free. */
bool results_load(Results *results, const char *path, Error *error);

/* Reads one results.json from memory. `path` names it in errors and locates its profiles. */
bool results_parse(Results *results, const char *path, const char *text, size_t size, Error *error);

/* Replaces `folder`/results.json in one step. The profiles' paths must start with `folder`. */
bool results_save(const Results *results, const char *folder, Error *error);

/* Unpacks the cost of every function of `result`, whose self costs add up to its instructions; none
 * for an error or a file without them. This takes time, so ask only for benchmarks that need
 * explaining: equal `instructions` and no function limits need none. Free costs->items. */
bool results_functions(const Results *results, const Result *result, FunctionCosts *costs,
                       Error *error);

/* Every function that any of the benchmarks has, without costs. Free `items`. */
FunctionCosts results_all_functions(const Results *results);

/* The programs and libraries outside the project in which any benchmark ran, by absolute path.
 * Release the list with strvec_free. */
StrVec results_outside_objects(const Results *results);

/* Packs `costs` into `result`, which is or will be one of `results`. Copies the names. */
void results_set_functions(Results *results, Result *result, const FunctionCosts *costs);

/* Moves all benchmarks of `from` to the end of `to`, with the functions that they name. */
bool results_move(Results *from, Results *to, Error *error);

/* Makes `result` an error with a copy of `message`, and drops what it had measured. */
void result_fail(Result *result, const char *message);

/* A name that two benchmarks share, or NULL. */
const char *results_repeated_name(const Results *results);

/* Frees what `result` holds. */
void result_free(Result *result);

/* Frees what `results` holds. A zeroed Results is valid and empty. */
void results_free(Results *results);

#endif
