/* Starts a benchmark's commands, with the runner's levers applied. */
#ifndef IRGRIND_BENCH_INVOCATION_H
#define IRGRIND_BENCH_INVOCATION_H

#include "bench/session.h"
#include "os/process.h"

typedef enum {
    STEP_SETUP,
    STEP_TEARDOWN,
    STEP_WARMUP,     /* the command, without Valgrind */
    STEP_PROFILE,    /* the command, under the plugin */
    STEP_COUNT,      /* the same, for the totals */
    STEP_SLOW_CLOCK, /* the same, for the two trials of time_box.h */
    STEP_CONTROL,
    STEP_UNCOLLECTED, /* the same without `collect`, for inlined_copies.h */
} Step;

typedef struct {
    const Benchmark *benchmark;
    Step step;
    unsigned seed;
    const char *dumps;           /* an empty folder in the scratch space, for the plugin's files */
    const char *output, *errors; /* files, which are started anew */
    const char *audit_log;       /* likewise, in the scratch space; NULL for none */
} Invocation;

/* Whether the benchmark gets a STEP_WARMUP. */
bool invocation_warms_up(const Benchmark *benchmark);

/* Whether a counted step's whole stacks are read: for its profile, or for the functions that have
 * limits. */
static inline bool invocation_needs_stacks(const Benchmark *benchmark, Step step)
{
    return step == STEP_PROFILE || (step == STEP_COUNT && benchmark->limited.count);
}

/* As process_start, whose errors lack a subject. */
bool invocation_start(Process *process, const Session *session, const Invocation *invocation,
                      Error *error);

#endif
