/* Runs a suite under the plugin and stores results.json, profiles and output in a folder. */
#ifndef IRGRIND_BENCH_RUNNER_H
#define IRGRIND_BENCH_RUNNER_H

#include "os/audit.h"
#include "os/compilers.h"
#include "os/git.h"
#include "results/results.h"
#include "suite/suite.h"

#include <signal.h>

typedef struct {
    size_t done, total;  /* runs: one for each benchmark and seed */
    const char *running; /* the name of a benchmark that is under way, or NULL */

    const char *warning; /* something the user should know, such as a refused lever; or NULL */
    const char *stage;   /* a step worth a line in a log, such as a build; or NULL */
} Progress;

typedef enum { COMMAND_HELPS, COMMAND_WARMS_UP, COMMAND_IS_COUNTED } CommandRole;

/* Is shown the files that each of a benchmark's commands used. Errors lack a subject. */
typedef struct {
    /* For each, once, before the others. */
    void (*take_in)(void *context, const Benchmark *benchmark, const Audit *audit,
                    CommandRole role);
    /* For a command that succeeded. False makes the benchmark an error. */
    bool (*check)(void *context, const Benchmark *benchmark, const Audit *audit, bool counted,
                  Error *error);
    /* For one that failed, or did not start: may add the likely cause to the error. */
    void (*explain)(void *context, const Benchmark *benchmark, const Audit *audit, Error *error);
    void *context;
    bool traces; /* the commands that are not counted, too */
} Reviewer;

/* Only `output` is required. */
typedef struct {
    const char *output; /* the folder for the results; made if need be */
    /* The tree that the directory lever shows at FIXED_ROOT_PATH, so that two checkouts run at one
     * path. It holds the suite's folder. NULL: project_root. */
    const char *root;
    Substitution substitution; /* comes with that lever too */
    const Reviewer *reviewer;
    bool is_base;           /* its function limits will not be enforced, and so need not match */
    bool skips_time_box;    /* the results are for no gate */
    const GitHead *head;    /* what the tree is a checkout of, for Provenance */
    StrVec filters;         /* globs, one of which a name must match; none: all */
    unsigned shard, shards; /* K of N; 0: the whole suite */
    /* Shards go by position, which differs between the suites of two revisions. Unless NULL, this
     * suite's holds for the benchmarks that it has, and it is the one that the filters must match.
     */
    const Suite *reference;
    unsigned jobs;           /* 0: one for each CPU */
    unsigned seeds;          /* 0: as the suite says */
    bool uses_vex;           /* for all code, in place of the direct engine */
    Levers levers_off;       /* whatever the suite says */
    const char *const *envp; /* stands for our environment; NULL: ours */
    unsigned cpus;           /* confine the programs to this many of our CPUs; 0: all */
    const volatile sig_atomic_t *interrupt; /* set by a signal handler to stop the run */
    void (*report)(const Progress *progress, void *context);
    void *context;
} RunOptions;

/* Tells the caller of the run, if it listens. */
static inline void runner_report(const RunOptions *options, Progress progress)
{
    if (options->report)
        options->report(&progress, options->context);
}

/* Whether the caller has asked the run to stop. */
static inline bool runner_is_interrupted(const RunOptions *options)
{
    return options->interrupt && *options->interrupt;
}

typedef VEC(const Benchmark *) Selection;

/* The benchmarks that the filters and the shard select, in the suite's order, and those with a
 * harness that may have a case that they select. Free `items`. */
Selection selection_of(const Suite *suite, const RunOptions *options);

/* The names of the others. */
StrVec selection_skipped(const Suite *suite, const RunOptions *options);

/* Whether they select the benchmark's case with the full name `name`. */
bool selection_has_case(const Benchmark *benchmark, const char *name, const RunOptions *options);

/* Fails if one of the filters can match no benchmark of the whole suite, nor a case of one. */
bool selection_check(const Suite *suite, const RunOptions *options, Error *error);

/* The same once `cases` holds the full names of the cases. */
bool selection_check_cases(const Suite *suite, const StrVec *cases, const RunOptions *options,
                           Error *error);

/* Appends the names of the selected benchmarks, or of their cases where a harness can list them.
 * For that it runs their setup, their programs and their teardown. */
bool runner_list(const Suite *suite, const RunOptions *options, StrVec *names, Error *error);

/* Runs the suite's `build`, which it must have. What that prints goes to our standard error.
 * `audit_log` and `reuse` are as in a Launch. */
bool runner_build(const Suite *suite, const RunOptions *options, const char *audit_log,
                  const CompileReuse *reuse, Error *error);

/* Runs the selected benchmarks and fills `results`, in the suite's order. A benchmark that fails
 * becomes a Result with an error. False means that the run as a whole failed or was interrupted:
 * then there is nothing to free, and earlier results in the folder are whole. */
bool runner_run(const Suite *suite, const RunOptions *options, Results *results, Error *error);

#endif
