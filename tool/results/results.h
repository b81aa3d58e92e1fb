/* What a run of a suite measured: results.json in memory; docs/results-format.md describes it. */
#ifndef IRGRIND_RESULTS_RESULTS_H
#define IRGRIND_RESULTS_RESULTS_H

#include "base/strvec.h"
#include "profile/profile.h"
#include "results/limits.h"

#include <jansson.h>

#define RESULTS_FORMAT 1
#define RESULTS_MAX_SHARDS 10000
#define RESULTS_FILE "results.json"
#define UNFINISHED_FILE \
    "results.unfinished" /* beside it, from the start of a run until it is stored */

/* What follows a reason that is among a Result's `outside`, where it is shown. */
#define OUTSIDE_MARK " (outside the counted region)"

/* What is said of a Result that is `reported`. */
#define REPORTED_REMARK "the framework's own figure, as its iterations were not found; no profile"

typedef enum {
    FINGERPRINT_IRGRIND,  /* the release */
    FINGERPRINT_COUNTING, /* the version of the counting rules; empty in the first releases */
    FINGERPRINT_VALGRIND,
    FINGERPRINT_ARCHITECTURE,
    FINGERPRINT_CPU,    /* the features that a program sees */
    FINGERPRINT_LIBC,   /* its build id */
    FINGERPRINT_LEVERS, /* the suite's, less any that the machine refused */
    FINGERPRINT_FIELDS
} FingerprintField;

/* What must agree for two counts to be comparable. No field is NULL. */
typedef struct {
    char *fields[FINGERPRINT_FIELDS];
} Fingerprint;

/* The field's key in results.json, such as "libc". */
const char *fingerprint_key(FingerprintField field);

/* Whether that field keeps the two from being comparable. The release does so only where there is
 * no version of the counting rules to stand for it. */
bool fingerprints_differ_in(FingerprintField field, const Fingerprint *one,
                            const Fingerprint *other);
typedef VEC(struct Metric) Metrics;

/* One thing that was counted. */
typedef struct Metric {
    char *name;
    VEC(int64_t) counts; /* under each seed in turn; at least one, and none is negative */
    /* By function, under the first seed, packed as function_costs.h says. NULL if not recorded. */
    char *costs, *inner_calls;
    /* With several seeds: the inclusive cost of each function that has a limit, by its name. */
    Metrics function_counts;
    double unrounded; /* the first seed's count, if there are several iterations; else 0 */
    char *basis;      /* what else two counts must agree on to be comparable; or NULL */
    json_t *by_name;  /* the first seed's count by kind, as by system call; or NULL */
} Metric;

/* Digests of what a command printed under the first seed. Each is NULL if unknown. */
typedef struct {
    char *output, *errors;
} Printed;

/* Digests of the files that a command names, bar programs. Each is NULL if there are none. */
typedef struct {
    char *all, *data; /* the second leaves out those that are named as code is */
} NamedFiles;

/* The project's files that a run read and did not write, bar code and its standard input. */
typedef struct {
    char *digest; /* of their contents, whatever their names; NULL if unknown */
    int64_t bytes;
    char *largest; /* NULL if there are none */
} ProjectData;

/* A copy, for project_data_free. */
ProjectData project_data_copy(const ProjectData *data);

/* Frees what `data` holds, and zeroes it. */
void project_data_free(ProjectData *data);

/* What a base counted by its own definition of a benchmark, where the candidate's differs. */
typedef struct {
    json_t *definition;   /* NULL if they are the same */
    int64_t instructions; /* under the first seed; 0 if it failed */
    Printed printed;
} Original;

/* Whether a count follows the clock, as was found by trial or as the suite says. */
typedef enum { TIME_BOX_NONE, TIME_BOX_FOUND, TIME_BOX_MEANT } TimeBox;

/* One benchmark. A labelled dump is one of its own, NAME/LABEL, that follows its parent, NAME. So
 * is a harness's case, but its parent has a result only if that is an error. */
typedef struct {
    char *name;
    char *parent;       /* the benchmark that it is a part of, or NULL */
    json_t *definition; /* how it was run, to be compared with json_equal; NULL for a label, or if
                           unknown */
    int64_t iterations; /* that were counted; the metrics are those of one */
    int64_t warm_ups;   /* that ran before those, if their number goes by its speed; else 0 */
    bool reported;      /* the count is the framework's own figure, under the virtual clock */
    char *error;        /* why nothing was measured, with the end of its stderr; else NULL */
    /* None on error. Else METRIC_INSTRUCTIONS, which is positive, comes first. */
    Metrics metrics;
    Limits limits;
    char *levers;    /* those it ran under; part of the fingerprint, to be compared as text */
    StrVec unpinned; /* what the levers could not pin, so that the counts may not repeat */
    StrVec outside;  /* those of them that never came up while instructions were being counted */
    char *profile;   /* a path to open; NULL if none. A committed results.json outlives the file */
    Printed printed;
    StrVec failures; /* of its processes under the first seed, as an Audit words them; sorted */
    StrVec doubts;   /* signs that it did not do its work, each without a subject */
    NamedFiles named;
    ProjectData data;
    json_t *loaded; /* an object of digests, by the paths of files outside the project; or NULL */
    Original original;
    TimeBox time_box;
    /* With `collect`: what other threads ran meanwhile, uncounted, under the first seed. */
    bool has_beside;
    int64_t beside;
} Result;

/* What a run was of. Each string is NULL if unknown. */
typedef struct {
    char *commit;
    bool modified;       /* tracked files differed from that commit */
    char *changes;       /* a digest of how they differed */
    char *suite;         /* a digest of all the suite's benchmarks, selected or not */
    char *stale;         /* says which program was older than its source */
    StrVec skipped;      /* the names of those that were not selected */
    StrVec self_skipped; /* of the cases that skipped themselves */
} Provenance;

/* The functions that the benchmarks' costs refer to by number. */
typedef struct {
    VEC(Function) list; /* each `name` owns the two other strings, which follow it */
    Interner keys;      /* function_table_join of those that were added, not read */
    VEC(uint32_t) ids;  /* each key's index in `list` */
} FunctionTable;

typedef struct {
    Fingerprint fingerprint;
    Provenance run;
    unsigned shard, shards; /* K of N; both 0 for a whole suite, and once shards are joined */
    VEC(Result) benchmarks; /* names are distinct */
    FunctionTable functions;
} Results;

/* The one of that name, or NULL. */
const Metric *metrics_find(const Metrics *metrics, const char *name);

/* Appends a seed's count to that one, which is added if need be. */
Metric *metrics_add_count(Metrics *metrics, const char *name, int64_t count);

/* The same two for a result's `metrics`. */
static inline const Metric *result_metric(const Result *result, const char *name)
{
    return metrics_find(&result->metrics, name);
}

static inline Metric *result_add_count(Result *result, const char *name, int64_t count)
{
    return metrics_add_count(&result->metrics, name, count);
}

/* The count under the first seed, of a result that is no error. */
static inline int64_t result_instructions(const Result *result)
{
    return result->metrics.items[0].counts.items[0];
}

/* The result before `result` in the list, if both are cases of one benchmark; else NULL. Such cases
 * mostly load the same files, which results.json then has once. */
const Result *results_previous_case(const Results *results, const Result *result);

/* Reads a results.json, a folder that holds one, or a folder of shard folders, which must be all
 * the shards of one run. Refuses a folder with both, one whose latest run did not finish, and a
 * newer format. An error leaves nothing to free. */
bool results_load(Results *results, const char *path, Error *error);

/* Reads one results.json from memory. `path` names it in errors and locates its profiles. */
bool results_parse(Results *results, const char *path, const char *text, size_t size, Error *error);

/* Replaces `folder`/results.json in one step. The profiles' paths must start with `folder`. */
bool results_save(const Results *results, const char *folder, Error *error);

/* Makes `result` an error with a copy of `message`, and drops what it had measured. */
void result_fail(Result *result, const char *message);

/* How many of the benchmarks are errors. */
size_t results_count_errors(const Results *results);

/* Whether the two have the same instruction counts in the same order, and no error. */
bool results_count_alike(const Results *one, const Results *other);

/* A sentence on the cases that skipped themselves, for free(); NULL if there are none. */
char *results_describe_self_skipped(const Results *results);

/* A name that two benchmarks share, or NULL. */
const char *results_repeated_name(const Results *results);

/* Frees what `result` holds. */
void result_free(Result *result);

/* Frees what `results` holds. A zeroed Results is valid and empty. */
void results_free(Results *results);

#endif
