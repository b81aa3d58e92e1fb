/* A harness knows one benchmark framework, and stands between loading a suite and running it:
 *
 *   resolve   turns the benchmark's command into targets, the programs that hold the cases
 *   list      names a target's cases; those that are selected are put into batches
 *   prepare   says how to count a batch, which is one run of the target
 *   read      turns that run into a count for each case
 *
 * Selection, limits, seeds, profiles and errors are the runner's, and alike for all. To add a
 * harness, define one in a file here and name it in suite/harness_names.h. An error lacks a
 * subject, which is the benchmark: "listed no case". */
#ifndef IRGRIND_BENCH_HARNESS_HARNESS_H
#define IRGRIND_BENCH_HARNESS_HARNESS_H

#include "bench/session.h"
#include "suite/harness_names.h"
#include "valgrind/dumps.h"

#include <jansson.h>

/* The folder is empty at each call of resolve, list and prepare. */
typedef struct {
    const Session *session;
    char *folder; /* for reports, and for what a hook is to be told */
    /* What a benchmark's command must call that folder. It is padded with slashes, since the length
     * of an argument moves the heap and with it the count. */
    char *seen_folder;
} HarnessContext;

typedef struct {
    /* Its cases become NAME/TARGET/CASE. NULL, for a command that is itself the program: NAME/CASE.
     */
    char *name;
    Benchmark benchmark; /* a copy, with the command, cwd and env that run this program */
    unsigned dialect;    /* the harness's own, such as a version of the framework that list found */
} Target;

typedef VEC(Target) Targets;

typedef struct {
    char *name;
    /* A target's cases that have one group, or none, share a process. Give each case its own unless
     * the harness can keep one from moving the count of the next. */
    char *group;
    bool is_skipped; /* by its own wish. It may then be a module or a parent, and is never run. */
} Case;

typedef VEC(Case) Cases;

typedef struct {
    const Target *target;
    const char *group;   /* or NULL */
    StrVec cases;        /* the names of the selected ones; none if the harness cannot list them */
    unsigned falls_back; /* how often; see Reading */
    bool has_slow_clock; /* in this run, so that the framework's times are no counts */
} Batch;

/* What one case came to. It has an `error`, is `skipped`, is `reported`, or else has `dumps`. */
typedef struct {
    char *name;
    StrVec dumps;       /* the paths of the plugin's files that hold it, and nothing else */
    int64_t iterations; /* that they hold, or that the framework ran */
    int64_t warm_ups; /* that ran before those, if their number goes by the case's speed; else 0 */
    /* The framework's nanoseconds per iteration, which the virtual clock makes instructions. */
    double reported;
    char *error;
    bool skipped; /* by its own wish; it is then as if it did not exist */
} CaseCount;

typedef struct {
    VEC(CaseCount) counts; /* those that were not selected are dropped later */
    /* Set by read if the symbols that it needs are gone. The batch is then prepared and run again,
     * with `falls_back` raised, at most twice. */
    bool lacks_symbols;
} Reading;

/* What a counted run that succeeded has left. */
typedef struct {
    const Dumps *dumps; /* `whole` has the parts, notes and functions, but no lines or stacks */
    const char *output, *errors; /* files with what it printed */
} RunOutput;

typedef struct {
    /* NULL: the command is the one target. */
    bool (*resolve)(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error);
    /* NULL: cases show only as they run, so each target is one batch, and all its cases run. */
    bool (*list)(const HarnessContext *context, Target *target, Cases *cases, Error *error);
    /* Edits `run`, a new copy of the target's benchmark: its command, env, options and what it
     * collects. It is called before each run: the warm-up, if the target has one, and each seed. */
    bool (*prepare)(const HarnessContext *context, const Batch *batch, Benchmark *run,
                    Error *error);
    /* False fails all the batch's cases. One that was selected and gets no count fails too. */
    bool (*read)(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                 Reading *reading, Error *error);
    bool is_interpreted; /* the symbols in its cases' profiles are a runtime's */
} Harness;

#define DECLARE_HARNESS(identifier, name) extern const Harness identifier;
HARNESSES(DECLARE_HARNESS)
#undef DECLARE_HARNESS

/* The benchmark's harness; it must have one. */
const Harness *harness_of(const Benchmark *benchmark);

/* For resolve and list. Each copies its arguments; a pointer is good until the next call. */

/* Appends a target that runs as `benchmark` does, for the caller to edit. */
Target *targets_add(Targets *targets, const char *name, const Benchmark *benchmark);

/* Appends a case. */
void cases_add(Cases *cases, const char *name, const char *group);

/* Appends one that skipped itself. */
void cases_add_skipped(Cases *cases, const char *name);

/* Runs `benchmark` as a warm-up would, with more `arguments`, which end with NULL. Returns what it
 * printed, for free(). */
char *harness_run(const HarnessContext *context, const Benchmark *benchmark,
                  const char *const *arguments, Error *error);

/* Runs a build tool as the suite's `build` is run, but in the benchmark's cwd and with its env.
 * Returns what it printed, for free(). */
char *harness_build(const HarnessContext *context, const Benchmark *benchmark,
                    const StrVec *command, Error *error);

/* A `path` that the build tool printed, as a target's command or cwd must have it; for free(). */
char *harness_built_path(const HarnessContext *context, const char *path);

/* For prepare: a regular expression that matches just `name`, for free(). */
char *harness_exact_regex(const char *name);

/* For read. */

/* Appends a count of one iteration and no dumps, for the caller to fill in. */
CaseCount *reading_add(Reading *reading, const char *name);

/* The same with all the run's dumps. */
CaseCount *reading_add_whole(Reading *reading, const char *name, const Dumps *dumps);

/* The same with one of the parts of `dumps->whole`. */
CaseCount *reading_add_part(Reading *reading, const char *name, const Dumps *dumps, uint32_t part);

/* Frees what `reading` holds. */
void reading_free(Reading *reading);

/* Whether a function ran that matches a plugin's `option`, as given: "--collect-in=main". */
bool run_output_matched(const RunOutput *run, const char *option);

/* False if more was `counted` than fits in the `nanoseconds` that the framework reports, as when
 * the compiler has inlined only some of the calls that end an interval. */
bool harness_agrees(const HarnessContext *context, const Batch *batch, Cost counted,
                    double nanoseconds);

/* Whether two processes counted something. Triggers act on one, so they then miss a part. */
bool run_output_spans_processes(const RunOutput *run);

/* What the run printed on its standard output, for free(). */
char *run_output_read(const RunOutput *run, Error *error);

/* The text of a file that the run wrote in the folder, for free(). */
char *harness_read(const HarnessContext *context, const char *name, Error *error);

/* The same as JSON, for json_decref. */
json_t *harness_read_json(const HarnessContext *context, const char *name, Error *error);

/* Sets the error of a process that did not run just the case that it was asked for; returns false.
 */
bool harness_refuse_selection(Error *error);

#endif
