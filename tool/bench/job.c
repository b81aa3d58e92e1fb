#include "bench/job.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "bench/case_results.h"
#include "bench/definition.h"
#include "bench/doubts.h"
#include "bench/loaded_files.h"
#include "bench/output_check.h"
#include "valgrind/failure.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FALLBACKS = 2 };

static Step step_after_setup(const Benchmark *benchmark)
{
    return invocation_warms_up(benchmark) ? STEP_WARMUP : STEP_PROFILE;
}

Job job_new(const Recorder *recorder, const Benchmark *benchmark, size_t number)
{
    const Session *const session = recorder->session;
    return (Job){
        .measurement = measurement_begin(session, benchmark),
        .seeds = session_seeds(session, benchmark),
        .step = benchmark->setup ? STEP_SETUP : step_after_setup(benchmark),
        .dumps = mem_printf("%s/%zu", session->scratch, number),
        .output = store_path(recorder->store, benchmark->name, OUTPUT_SUFFIX),
        .errors = store_path(recorder->store, benchmark->name, ERRORS_SUFFIX),
        .audit_log = mem_printf("%s/%zu.audit", session->scratch, number),
        .teardown_errors = mem_printf("%s/%zu.teardown", session->scratch, number),
    };
}

static Result *whole_result(const Job *job)
{
    return job->measurement.results.items;
}

/* The first failure stands, since a teardown may fail for the same cause. */
static void fail(Job *job, const Session *session, const Audit *audit, const Error *failure)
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
    const Reviewer *const reviewer = session->options->reviewer;
    if (reviewer)
        reviewer->explain(reviewer->context, job->measurement.benchmark, audit, &error);
    const size_t unquoted = strlen(error.message);
    if (job->step < STEP_PROFILE || !valgrind_quote_failure(job->errors, &error))
        process_quote_errors(job->step == STEP_TEARDOWN ? job->teardown_errors : job->errors,
                             &error);
    /* Some frameworks report a failure among their results. */
    if (!error.message[unquoted] && error.code == ERROR_EXIT_STATUS &&
        job->measurement.benchmark->harness)
        process_quote_errors(job->output, &error);
    measurement_fail(&job->measurement, error.message);
}

static bool is_trial(Step step)
{
    return step == STEP_SLOW_CLOCK || step == STEP_CONTROL || step == STEP_UNCOLLECTED;
}

/* What follows the last seed, or a trial. */
static Step step_after_counts(const Job *job, const Session *session)
{
    if (!is_trial(job->step) && job->inlined.count)
        return STEP_UNCOLLECTED;
    if ((!is_trial(job->step) || job->step == STEP_UNCOLLECTED) && job->watched_clock &&
        time_box_is_checked(session, job->measurement.benchmark) &&
        (!job->batch || case_results_have_count(&job->measurement)))
        return STEP_SLOW_CLOCK;
    return job->step == STEP_SLOW_CLOCK &&
                   time_box_is_suspected(&job->measurement, &job->slow_counts)
               ? STEP_CONTROL
               : STEP_TEARDOWN;
}

/* Moves on from a step that has ended or could not start. False if it was the last. */
static bool choose_next_step(Job *job, const Session *session)
{
    const Benchmark *const benchmark = job->measurement.benchmark;
    if (job->step == STEP_TEARDOWN)
        return false;
    if (whole_result(job)->error)
        job->step = STEP_TEARDOWN;
    else if (is_trial(job->step) || (job->step >= STEP_PROFILE && ++job->seed == job->seeds))
        job->step = step_after_counts(job, session);
    else if (job->step == STEP_SETUP)
        job->step = step_after_setup(benchmark);
    else
        job->step = job->step == STEP_WARMUP ? STEP_PROFILE : STEP_COUNT;
    return job->step != STEP_TEARDOWN || benchmark->teardown;
}

static bool is_audited(const Job *job, const Session *session)
{
    const Reviewer *const reviewer = session->options->reviewer;
    return job->step >= STEP_PROFILE || (reviewer && reviewer->traces);
}

static bool start_step(Job *job, const Recorder *recorder, Error *error)
{
    if (job->batch) {
        job->batch->batch.has_slow_clock = job->step == STEP_SLOW_CLOCK;
        if (!batch_prepare(job->batch, error))
            return false;
    }
    Invocation invocation = {job->measurement.benchmark,
                             job->step,
                             is_trial(job->step) ? 0 : job->seed,
                             job->dumps,
                             job->output,
                             job->errors,
                             is_audited(job, recorder->session) ? job->audit_log : NULL};
    if (job->step == STEP_TEARDOWN || is_trial(job->step))
        invocation.output = invocation.errors = job->teardown_errors;
    if (job->step == STEP_PROFILE && !job->batch) { /* setup may have made them */
        definition_add_input(whole_result(job)->definition, recorder->session->suite,
                             job->measurement.benchmark);
        whole_result(job)->named =
            definition_digest_files(recorder->session->suite, job->measurement.benchmark);
    }
    return (job->step < STEP_PROFILE || file_make_folders(job->dumps, error)) &&
           invocation_start(&job->process, recorder->session, &invocation, error);
}

/* Of a command that has ended or could not start. Its standard input is opened by us. */
static Audit read_audit(const Job *job, const Session *session, bool started)
{
    const Benchmark *const benchmark = job->measurement.benchmark;
    const Reviewer *const reviewer = session->options->reviewer;
    const View view = session_view(session, benchmark);
    Audit audit = started && is_audited(job, session)
                      ? audit_read(job->audit_log, &view, job->step < STEP_PROFILE)
                      : (Audit){0};
    char *const input = suite_input(session->suite, benchmark);
    if (input && job->step >= STEP_WARMUP)
        file_uses_follow(&audit.files, &(View){0}, input, USE_READ);
    free(input);
    const CommandRole role = job->step > STEP_WARMUP    ? COMMAND_IS_COUNTED
                             : job->step == STEP_WARMUP ? COMMAND_WARMS_UP
                                                        : COMMAND_HELPS;
    if (reviewer)
        reviewer->take_in(reviewer->context, benchmark, &audit, role);
    return audit;
}

void job_start(Job *job, const Recorder *recorder)
{
    Error error;
    while (!(job->running = start_step(job, recorder, &error))) {
        Audit audit = read_audit(job, recorder->session, false);
        fail(job, recorder->session, &audit, &error);
        audit_free(&audit);
        if (!choose_next_step(job, recorder->session))
            return;
    }
}

/* A shell or a pool of workers may succeed although a process of theirs did not. */
static bool check_audit(const Job *job, const Session *session, const Audit *audit, Error *error)
{
    const Benchmark *const benchmark = job->measurement.benchmark;
    const Reviewer *const reviewer = session->options->reviewer;
    if (audit->crashed)
        return error_set(error, "%s", audit->crashed);
    if (audit->uncounted)
        return error_set(error,
                         "%s; to leave it out, put --trace-children-skip=GLOB under `options`",
                         audit->uncounted);
    return !reviewer ||
           reviewer->check(reviewer->context, benchmark, audit, job->step >= STEP_PROFILE, error);
}

/* The plugin makes its file before the program starts, and an empty one means a count that was
 * lost. */
static void drop_unstarted(const Job *job, const Audit *audit)
{
    VEC_EACH (pid, &audit->unstarted) {
        char *const path = path_join(job->dumps, *pid);
        struct stat status;
        if (stat(path, &status) == 0 && !status.st_size)
            unlink(path);
        free(path);
    }
}

static bool ask_harness(const BatchRun *batch, RunOutput run, Reading *reading, Error *error)
{
    return harness_of(&batch->run)->read(&batch->context, &batch->batch, &run, reading, error);
}

static bool read_cases(const Job *job, Dumps *dumps, Reading *reading, Error *error)
{
    const BatchRun *const batch = job->batch;
    return dumps_read(dumps, job->dumps, 0, error) &&
           ask_harness(batch, (RunOutput){dumps, job->output, job->errors}, reading, error) &&
           output_check(&batch->run, job->output, error) &&
           (!reading->lacks_symbols || (batch->batch.falls_back < MAX_FALLBACKS && !job->seed) ||
            error_set(error, "ran none of the functions by which its harness finds a case"));
}

static bool read_counts(const Job *job, Recorder *recorder, Dumps *dumps, Reading *reading,
                        Error *error)
{
    if (job->batch)
        return read_cases(job, dumps, reading, error);
    return dumps_read(dumps, job->dumps,
                      invocation_needs_stacks(job->measurement.benchmark, job->step) ? KEEP_ALL : 0,
                      error) &&
           output_check(job->measurement.benchmark, job->output, error) &&
           measurement_check(&job->measurement, recorder, dumps, error);
}

static TrialCounts read_trial(const Job *job, bool succeeded)
{
    Error failure;
    Dumps dumps = {0};
    Reading reading = {0};
    const RunOutput run = {&dumps, job->teardown_errors, job->teardown_errors};
    const bool ok = succeeded && dumps_read(&dumps, job->dumps, 0, &failure) &&
                    (!job->batch || ask_harness(job->batch, run, &reading, &failure));
    TrialCounts counts = {0};
    if (job->batch)
        counts = case_results_of_trial(&job->measurement, job->batch, ok ? &reading : NULL);
    else
        VEC_PUSH(&counts, ok ? (int64_t)dumps.whole->total[0] : TRIAL_FAILED);
    reading_free(&reading);
    dumps_free(&dumps);
    return counts;
}

static void finish_trial(Job *job, const Session *session, bool succeeded)
{
    const TrialCounts counts = read_trial(job, succeeded);
    if (job->step == STEP_SLOW_CLOCK) {
        job->slow_counts = counts;
        return;
    }
    time_box_conclude(session, &job->measurement, &job->slow_counts, &counts);
    free(counts.items);
}

/* A harness collects functions of its own choice, and sees to it that they are symbols. */
static InlinedCopies find_inlined(const Job *job, Recorder *recorder, const Dumps *dumps)
{
    const StrVec *const patterns = &job->measurement.benchmark->collect;
    return patterns->count && !job->batch
               ? measurement_find_inlined(&job->measurement, recorder, dumps->whole, patterns)
               : (InlinedCopies){0};
}

static void finish_uncollected(Job *job, Recorder *recorder, bool succeeded)
{
    Error failure;
    Dumps dumps = {0};
    const bool counted = succeeded && dumps_read(&dumps, job->dumps, KEEP_BLOCKS, &failure);
    InlinedCopies whole = counted ? find_inlined(job, recorder, &dumps) : (InlinedCopies){0};
    const InlinedCopy *const missed = inlined_copies_missed(&job->inlined, &whole);
    if (missed)
        error_set(&failure, "ran code that `collect` misses: %s" INLINED_REMEDY, missed->where);
    else if (!counted)
        error_set(&failure,
                  "fails when it is run again, so it is not known whether `collect` misses code: "
                  "%s" INLINED_REMEDY,
                  job->inlined.items->where);
    if (missed || !counted)
        measurement_fail(&job->measurement, failure.message);
    inlined_copies_free(&whole);
    dumps_free(&dumps);
}

/* False if we failed, rather than the benchmark. Sets `*again` if the step is to be repeated. */
static bool finish_step(Job *job, Recorder *recorder, bool *again, Error *error)
{
    const Session *const session = recorder->session;
    const bool counted = job->step >= STEP_PROFILE;
    Error failure;
    Dumps dumps = {0};
    Reading reading = {0};
    const bool succeeded = process_finish(&job->process, &failure);
    Audit audit = read_audit(job, session, true);
    drop_unstarted(job, &audit);
    if (job->step == STEP_PROFILE) {
        job->watched_clock = job->batch ? audit.watched_clock_in_region : audit.watched_clock;
        if (!job->batch) { /* a framework prints its timings, and tells of failures itself */
            whole_result(job)->printed =
                (Printed){digest_file(job->output), digest_file(job->errors)};
            whole_result(job)->doubts = doubts_of_run(session, job->measurement.benchmark, &audit,
                                                      job->output, job->errors);
        }
        strvec_free(&whole_result(job)->failures);
        whole_result(job)->failures = strvec_copy(&audit.failures);
        VEC_SORT(&whole_result(job)->failures, compare_strings);
        json_decref(whole_result(job)->loaded);
        whole_result(job)->loaded =
            loaded_files(session, job->measurement.benchmark, &audit.files, recorder->digests);
        project_data_free(&whole_result(job)->data);
        whole_result(job)->data =
            loaded_data(session, job->measurement.benchmark, &audit.files, recorder->digests);
    }
    bool ok = true;
    if (job->step == STEP_UNCOLLECTED)
        finish_uncollected(job, recorder, succeeded);
    else if (is_trial(job->step))
        finish_trial(job, session, succeeded);
    else if (!succeeded || !check_audit(job, session, &audit, &failure) ||
             (counted && !read_counts(job, recorder, &dumps, &reading, &failure)))
        fail(job, session, &audit, &failure);
    else if (reading.lacks_symbols)
        *again = ++job->batch->batch.falls_back;
    else if (counted && job->batch)
        ok = case_results_add(&job->measurement, recorder, job->batch, &reading, &dumps, job->seed,
                              error);
    else if (counted)
        ok = measurement_add(&job->measurement, recorder, &dumps, error);
    if (job->step == STEP_PROFILE && !whole_result(job)->error)
        job->inlined = find_inlined(job, recorder, &dumps);
    reading_free(&reading);
    dumps_free(&dumps);
    audit_free(&audit);
    return ok;
}

bool job_advance(Job *job, Recorder *recorder, Error *error)
{
    job->running = false;
    bool again = false;
    if (!finish_step(job, recorder, &again, error))
        return false;
    if ((whole_result(job)->error && !file_check_space(recorder->store->folder, error)) ||
        !file_remove_tree(job->dumps, error))
        return false;
    if (again || choose_next_step(job, recorder->session))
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
    inlined_copies_free(&job->inlined);
    free(job->slow_counts.items);
    free(job->dumps);
    free(job->output);
    free(job->errors);
    free(job->audit_log);
    free(job->teardown_errors);
    *job = (Job){0};
}
