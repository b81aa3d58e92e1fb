#include "bench/job.h"

#include "base/digest.h"
#include "base/file.h"
#include "bench/definition.h"
#include "bench/output_check.h"
#include "valgrind/failure.h"

#include <stdlib.h>

static Step step_after_setup(const Benchmark *benchmark)
{
    return invocation_warms_up(benchmark) ? STEP_WARMUP : STEP_PROFILE;
}

Job job_new(const Recorder *recorder, const Benchmark *benchmark, size_t number)
{
    const Session *const session = recorder->session;
    return (Job){
        .measurement = measurement_begin(session, benchmark),
        .seeds = session->options->seeds ? session->options->seeds : benchmark->seeds,
        .step = benchmark->setup ? STEP_SETUP : step_after_setup(benchmark),
        .dumps = mem_printf("%s/%zu", session->scratch, number),
        .output = store_path(recorder->store, benchmark->name, OUTPUT_SUFFIX),
        .errors = store_path(recorder->store, benchmark->name, ERRORS_SUFFIX),
        .teardown_errors = mem_printf("%s/%zu.teardown", session->scratch, number),
    };
}

static Result *whole_result(const Job *job)
{
    return job->measurement.results.items;
}

/* The first failure stands, since a teardown may fail for the same cause. */
static void fail(Job *job, const Error *failure)
{
    static const char *const subjects[] = {[STEP_SETUP] = "its setup",
                                           [STEP_TEARDOWN] = "its teardown",
                                           [STEP_WARMUP] = "its warm-up run"};
    if (whole_result(job)->error)
        return;
    Error error = *failure;
    if (job->step < STEP_PROFILE)
        error_subject(&error, subjects[job->step]);
    else if (job->seed)
        error_set(&error, "%s, under seed %u", failure->message, job->seed);
    if (job->step < STEP_PROFILE || !valgrind_quote_failure(job->errors, &error))
        process_quote_errors(job->step == STEP_TEARDOWN ? job->teardown_errors : job->errors,
                             &error);
    measurement_fail(&job->measurement, error.message);
}

/* Moves on from a step that has ended or could not start. False if it was the last. */
static bool choose_next_step(Job *job)
{
    const Benchmark *const benchmark = job->measurement.benchmark;
    if (job->step == STEP_TEARDOWN)
        return false;
    if (whole_result(job)->error || (job->step >= STEP_PROFILE && ++job->seed == job->seeds))
        job->step = STEP_TEARDOWN;
    else if (job->step == STEP_SETUP)
        job->step = step_after_setup(benchmark);
    else
        job->step = job->step == STEP_WARMUP ? STEP_PROFILE : STEP_COUNT;
    return job->step != STEP_TEARDOWN || benchmark->teardown;
}

static bool start_step(Job *job, const Recorder *recorder, Error *error)
{
    Invocation invocation = {
        job->measurement.benchmark, job->step, job->seed, job->dumps, job->output, job->errors};
    if (job->step == STEP_TEARDOWN)
        invocation.output = invocation.errors = job->teardown_errors;
    if (job->step == STEP_PROFILE) /* setup may have made it */
        definition_add_input(whole_result(job)->definition, recorder->session->suite,
                             job->measurement.benchmark);
    return (job->step < STEP_PROFILE || file_make_folders(job->dumps, error)) &&
           invocation_start(&job->process, recorder->session, &invocation, error);
}

void job_start(Job *job, const Recorder *recorder)
{
    Error error;
    while (!(job->running = start_step(job, recorder, &error))) {
        fail(job, &error);
        if (!choose_next_step(job))
            return;
    }
}

static bool take_counts(Job *job, Recorder *recorder, Error *error)
{
    Dumps dumps;
    Error failure;
    bool ok = true;
    if (job->step == STEP_PROFILE)
        whole_result(job)->printed = (Printed){digest_file(job->output), digest_file(job->errors)};
    if (dumps_read(&dumps, job->dumps, job->step == STEP_PROFILE ? KEEP_ALL : 0, &failure) &&
        output_check(job->measurement.benchmark, job->output, &failure) &&
        measurement_check(&job->measurement, &dumps, &failure))
        ok = measurement_add(&job->measurement, recorder, &dumps, error);
    else
        fail(job, &failure);
    dumps_free(&dumps);
    return ok;
}

bool job_advance(Job *job, Recorder *recorder, Error *error)
{
    Error failure;
    job->running = false;
    if (!process_finish(&job->process, &failure))
        fail(job, &failure);
    else if (job->step >= STEP_PROFILE && !take_counts(job, recorder, error))
        return false;
    if ((whole_result(job)->error && !file_check_space(recorder->store->folder, error)) ||
        !file_remove_tree(job->dumps, error))
        return false;
    if (choose_next_step(job))
        job_start(job, recorder);
    return true;
}

void job_free(Job *job)
{
    if (job->running) {
        Error ignored;
        process_stop(&job->process);
        process_finish(&job->process, &ignored);
    }
    measurement_free(&job->measurement);
    free(job->dumps);
    free(job->output);
    free(job->errors);
    free(job->teardown_errors);
    *job = (Job){0};
}
