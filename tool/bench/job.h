/* One benchmark's way through its setup, its warm-up, a counted run for each seed, and its
 * teardown. */
#ifndef IRGRIND_BENCH_JOB_H
#define IRGRIND_BENCH_JOB_H

#include "bench/case_plan.h"
#include "bench/invocation.h"
#include "bench/measurement.h"
#include "bench/time_box.h"

typedef struct {
    Measurement measurement;
    BatchRun *batch; /* the cases that it counts; NULL without a harness */
    unsigned seeds;
    bool running; /* `process` is under way; once false after job_start, the job is done */
    Process process;
    Step step;
    unsigned seed;
    char *dumps, *output, *errors, *audit_log;
    /* Of the teardown and of trials: apart, so that the results keep what the benchmark printed. */
    char *teardown_errors;
    bool watched_clock;      /* under the first seed */
    TrialCounts slow_counts; /* of STEP_SLOW_CLOCK */
    InlinedCopies inlined;   /* of the functions to collect, under the first seed */
} Job;

/* Prepares the job. No two jobs of a run have the same `number`. */
Job job_new(const Recorder *recorder, const Benchmark *benchmark, size_t number);

/* Starts the first command. */
void job_start(Job *job, const Recorder *recorder);

/* Waits for the running command, takes in what it left, and starts the next. A benchmark's failure
 * goes into the measurement; false means that we failed, and the run cannot go on. */
bool job_advance(Job *job, Recorder *recorder, Error *error);

/* Kills whatever is running, and frees what `job` holds. */
void job_free(Job *job);

#endif
