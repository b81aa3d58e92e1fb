#include "bench/job.h"

#include "base/file.h"
#include "bench/definition.h"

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
    };
}

static void fail(Job *job, const Error *failure)
{
    Error error = *failure;
    if (job->step == STEP_SETUP)
        error_set(&error, "its setup %s", failure->message);
    else if (job->step == STEP_WARMUP)
        error_set(&error, "its warm-up run %s", failure->message);
    else if (job->seed)
        error_set(&error, "%s, under seed %u", failure->message, job->seed);
    process_quote_errors(job->errors, &error);
    measurement_fail(&job->measurement, error.message);
}

void job_start(Job *job, const Recorder *recorder)
{
    const Invocation invocation = {
        job->measurement.benchmark, job->step, job->seed, job->dumps, job->output, job->errors};
    Error error;
    if (job->step == STEP_PROFILE) /* setup may have made it */
        definition_add_input(job->measurement.results.items[0].definition, recorder->session->suite,
                             job->measurement.benchmark);
    job->running = (job->step < STEP_PROFILE || file_make_folders(job->dumps, &error)) &&
                   invocation_start(&job->process, recorder->session, &invocation, &error);
    if (!job->running)
        fail(job, &error);
}

static bool take_counts(Job *job, Recorder *recorder, Error *error)
{
    Dumps dumps;
    Error failure;
    bool ok = true;
    if (dumps_read(&dumps, job->dumps, job->step == STEP_PROFILE ? KEEP_ALL : 0, &failure) &&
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
    const bool failed = job->measurement.results.items[0].error;
    if ((failed && !file_check_space(recorder->store->folder, error)) ||
        !file_remove_tree(job->dumps, error))
        return false;
    if (failed)
        return true;

    if (job->step == STEP_SETUP)
        job->step = step_after_setup(job->measurement.benchmark);
    else if (job->step == STEP_WARMUP)
        job->step = STEP_PROFILE;
    else if (++job->seed < job->seeds)
        job->step = STEP_COUNT;
    else
        return true;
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
    *job = (Job){0};
}
