/* The suite file, irgrind.yml; docs/suite.md describes it. */
#ifndef IRGRIND_SUITE_SUITE_H
#define IRGRIND_SUITE_SUITE_H

#include "base/strvec.h"
#include "results/limits.h"
#include "suite/lever_names.h"

#include <regex.h>

#define SUITE_DEFAULT_PATH "irgrind.yml"
#define SUITE_FORMAT 1
#define SUITE_MAX_SEEDS 1000
#define EXPECT_FLAGS (REG_EXTENDED | REG_NEWLINE | REG_NOSUB) /* for regcomp */

typedef enum { WARMUP_IF_PYTHON, WARMUP_NEVER, WARMUP_ALWAYS } Warmup;

/* Limits for the cases whose names match. A number that is not set is negative. */
typedef struct {
    char *pattern;
    Limits limits;
} CaseLimits;

/* One benchmark, with the suite's defaults filled in. An absent string is NULL. */
typedef struct {
    char *name;
    StrVec command;
    const char *harness;   /* one of the names in harness_names.h, or NULL */
    StrVec collect;        /* globs for --collect-in */
    bool collect_requests; /* count only between the program's own requests */
    Limits limits;
    VEC(CaseLimits) cases; /* in the order given */
    StrVec limited;        /* the globs of the functions that `limits` or another side's hold for */
    StrVec environment;    /* NAME=VALUE, or a bare NAME whose value is the caller's */
    char *cwd;             /* relative to the suite's folder */
    char *input;           /* the file for standard input, relative to `cwd` */
    char *given_input;     /* an absolute path to open in its place; no suite file sets it */
    char *setup, *teardown; /* lines for /bin/sh */
    char *expect;           /* an extended regular expression that standard output must match */
    unsigned status;        /* the exit status that it must end with */
    StrVec options;         /* for Valgrind and the plugin */
    Warmup warmup;
    bool lacks_steady;
    bool simulates_caches, simulates_branches; /* for a metric that some side limits */
    bool time_boxed;                           /* its count may follow the clock */
    int64_t timeout_ms;                        /* 0 for none */
    unsigned seeds;                            /* at least 1 */
    Levers levers;
    int64_t start_time; /* seconds since 1970; -1 for the plugin's default */
    unsigned cpus;      /* 0 for the plugin's default */
} Benchmark;

typedef struct {
    char *folder;          /* absolute; holds the suite file, and relative paths start there */
    char *build;           /* a line for /bin/sh, to be run in `folder`; or NULL */
    Levers levers;         /* of the benchmarks that do not choose their own */
    StrVec overlay, share; /* paths from `folder`, for `gate --against` */
    VEC(Benchmark) benchmarks;
} Suite;

/* Reads a suite file. An error starts with PATH:LINE:COLUMN, and leaves nothing to free. */
bool suite_load(Suite *suite, const char *path, Error *error);

/* The same for text in memory, which errors call `name`. Leaves `folder` NULL. */
bool suite_parse(Suite *suite, const char *name, const char *text, size_t size, Error *error);

/* A copy that shares nothing with `original`, for benchmark_free. */
Benchmark benchmark_copy(const Benchmark *original);
void benchmark_free(Benchmark *benchmark);

/* The limits of its case NAME/`name`, for limits_free. */
Limits benchmark_case_limits(const Benchmark *benchmark, const char *name);

/* The benchmark's working folder, absolute but not resolved; for free(). */
char *suite_cwd(const Suite *suite, const Benchmark *benchmark);

/* The same for its standard input, or NULL if it has none. */
char *suite_input(const Suite *suite, const Benchmark *benchmark);

/* Frees what `suite` holds. */
void suite_free(Suite *suite);

#endif
