/* Keeps a number of benchmarks running, and gathers their results. */
#include "bench/runner.h"

#include "bench/case_results.h"
#include "bench/definition.h"
#include "bench/doubts.h"
#include "bench/fingerprint.h"
#include "bench/job.h"
#include "results/function_costs.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Recorder recorder;
    Selection selection;
    size_t queued; /* of the selection */
    CasePlan
        *plans; /* one for each of the selection; zeroed unless it has a harness and is queued */
    VEC(Job *) jobs;
    size_t started;
    VEC(Job *) active;
    size_t done, total; /* as in Progress */
} Schedule;

static void report(const Schedule *schedule)
{
    const Job *const oldest = schedule->active.count ? schedule->active.items[0] : NULL;
    runner_report(schedule->recorder.session->options,
                  (Progress){schedule->done, schedule->total,
                             .running = oldest ? oldest->measurement.benchmark->name : NULL});
}

static Job *add_job(Schedule *schedule, const Benchmark *benchmark)
{
    Job *const job = mem_alloc(1, sizeof *job);
    *job = job_new(&schedule->recorder, benchmark, schedule->jobs.count);
    VEC_PUSH(&schedule->jobs, job);
    return job;
}

/* `failure` is NULL unless the plan could not be made. What fails here is no one case, so the
 * benchmark itself gets a result, from a job that never runs. */
static void finish_plan(Schedule *schedule, CasePlan *plan, const Error *failure)
{
    Error error;
    if ((!case_plan_tear_down(plan, &error) || !case_plan_check(plan, &error)) && !failure)
        failure = &error;
    if (!failure)
        return;
    plan->has_failures = true;
    Job *const job = add_job(schedule, plan->benchmark);
    job->seeds = 0;
    measurement_fail(&job->measurement, failure->message);
}

/* Cases are listed only now, so that with -j 1 no other benchmark runs between a setup and its
 * teardown. */
static void queue_next(Schedule *schedule)
{
    const Session *const session = schedule->recorder.session;
    const size_t number = schedule->queued++;
    const Benchmark *const benchmark = schedule->selection.items[number];
    if (!benchmark->harness) {
        add_job(schedule, benchmark);
        return;
    }
    runner_report(session->options,
                  (Progress){schedule->done, schedule->total, .running = benchmark->name});
    CasePlan *const plan = &schedule->plans[number];
    Error error;
    const bool opened = case_plan_open(plan, session, benchmark, number, &error);
    schedule->total -= session_seeds(session, benchmark);
    if (!opened || !plan->batches.count) {
        finish_plan(schedule, plan, opened ? NULL : &error);
        return;
    }
    VEC_EACH (batch, &plan->batches) {
        add_job(schedule, &batch->run)->batch = batch;
        schedule->total += session_seeds(session, benchmark);
    }
}

static void finish_job(Schedule *schedule, Job *job)
{
    schedule->done += job->seeds - job->seed;
    if (job->batch) {
        case_results_finish(&job->measurement, job->batch);
        if (!--job->batch->plan->unfinished)
            finish_plan(schedule, job->batch->plan, NULL);
    }
    report(schedule);
}

static void start_jobs(Schedule *schedule, size_t limit)
{
    while (schedule->active.count < limit &&
           !runner_is_interrupted(schedule->recorder.session->options)) {
        if (schedule->started == schedule->jobs.count) {
            if (schedule->queued == schedule->selection.count)
                return;
            queue_next(schedule);
            continue;
        }
        Job *const job = schedule->jobs.items[schedule->started++];
        if (job->seeds)
            job_start(job, &schedule->recorder);
        if (job->running)
            VEC_PUSH(&schedule->active, job);
        else
            finish_job(schedule, job);
    }
}

/* The index of an active job whose command has ended, or the number of them if none has yet. */
static size_t await_job(const Schedule *schedule)
{
    const size_t count = schedule->active.count;
    struct pollfd *const watched = mem_alloc(count, sizeof *watched);
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){schedule->active.items[i]->process.channel, POLLIN, 0};
    poll(watched, count, INTERRUPT_CHECK_MS);
    size_t ended = 0;
    while (ended < count && !watched[ended].revents)
        ended++;
    free(watched);
    return ended;
}

static bool advance(Schedule *schedule, size_t index, Error *error)
{
    Job **const slot = &schedule->active.items[index];
    Job *const job = *slot;
    const unsigned seed = job->seed;
    if (!job_advance(job, &schedule->recorder, error))
        return false;
    schedule->done += job->seed - seed;
    if (!job->running) {
        memmove(slot, slot + 1, (--schedule->active.count - index) * sizeof(Job *));
        finish_job(schedule, job);
    }
    return true;
}

static bool run_jobs(Schedule *schedule, const RunOptions *options, Error *error)
{
    const size_t limit = options->jobs ? options->jobs : process_cpu_count();
    while (!runner_is_interrupted(options)) {
        start_jobs(schedule, limit);
        if (!schedule->active.count && !runner_is_interrupted(options))
            return true;
        report(schedule);
        const size_t ended = await_job(schedule);
        if (ended < schedule->active.count && !advance(schedule, ended, error))
            return false;
    }
    return error_set(error, "interrupted; the results in %s are as they were", options->output);
}

/* The benchmark "a/b" and the label "b" of "a" have overwritten each other's profile. */
static void fail_clashes(Results *results)
{
    Interner names = {0};
    size_t kept = 0;
    VEC_EACH (result, &results->benchmarks) {
        const uint32_t number = intern_number(&names, result->name);
        if (number == kept) {
            results->benchmarks.items[kept++] = *result;
            continue;
        }
        Result *const first = &results->benchmarks.items[number];
        if (!first->error)
            result_fail(first,
                        "is the name of a labelled dump or a case, and of another benchmark; "
                        "rename one");
        result_free(result);
    }
    results->benchmarks.count = kept;
    interner_free(&names);
}

/* Numbers the functions anew, so that the file does not depend on which job ended first. */
static bool gather(Schedule *schedule, Results *results, Error *error)
{
    Results *const all = &schedule->recorder.names;
    VEC_EACH (job, &schedule->jobs) {
        VEC_EACH (result, &(*job)->measurement.results)
            VEC_PUSH(&all->benchmarks, *result);
        (*job)->measurement.results.count = 0;
    }
    fail_clashes(all);
    return results_move(all, results, error);
}

/* A filter may have been meant for a case that failed to show, or that only the candidate has. */
static bool account_for_cases(const Schedule *schedule, Results *results, Error *error)
{
    const Session *const session = schedule->recorder.session;
    StrVec cases = {0};
    bool is_known = !session->options->is_base;
    for (size_t i = 0; i < schedule->selection.count; i++) {
        const CasePlan *const plan = &schedule->plans[i];
        case_plan_add_skipped(plan, &results->run.skipped);
        VEC_EACH (name, &plan->self_skipped.strings)
            strvec_add(&results->run.self_skipped, "%s", *name);
        VEC_EACH (name, &plan->cases.strings)
            strvec_add(&cases, "%s", *name);
        is_known = is_known && !plan->has_failures;
    }
    VEC_SORT(&results->run.self_skipped, compare_strings);
    const bool ok =
        !is_known || selection_check_cases(session->suite, &cases, session->options, error);
    strvec_free(&cases);
    return ok;
}

static bool measure(const Session *session, const Store *store, Results *results, Error *error)
{
    Schedule schedule = {.recorder = {.session = session,
                                      .store = store,
                                      .digests = json_object(),
                                      .fingerprint = &results->fingerprint}};
    schedule.selection = selection_of(session->suite, session->options);
    schedule.plans = mem_alloc(schedule.selection.count, sizeof *schedule.plans);
    VEC_EACH (benchmark, &schedule.selection)
        schedule.total += session_seeds(session, *benchmark);

    const bool ok = run_jobs(&schedule, session->options, error) &&
                    account_for_cases(&schedule, results, error) &&
                    gather(&schedule, results, error);
    if (ok && session->suite->build)
        results->run.stale = doubts_find_stale(session, results);
    VEC_EACH (job, &schedule.jobs) {
        job_free(*job);
        free(*job);
    }
    for (size_t i = 0; i < schedule.selection.count; i++)
        case_plan_free(&schedule.plans[i]);
    free(schedule.plans);
    free(schedule.selection.items);
    free(schedule.jobs.items);
    free(schedule.active.items);
    results_free(&schedule.recorder.names);
    debug_cache_free(&schedule.recorder.debug);
    json_decref(schedule.recorder.digests);
    return ok;
}

bool runner_build(const Suite *suite, const RunOptions *options, const char *audit_log,
                  const CompileReuse *reuse, Error *error)
{
    const char *const argv[] = {"/bin/sh", "-ec", suite->build, NULL};
    const Launch launch = {.argv = argv,
                           .envp = options->envp,
                           .cwd = suite->folder,
                           .view = {.substitution = options->substitution},
                           .audit_log = audit_log,
                           .reuse = reuse,
                           .interrupt = options->interrupt};
    return process_run(&launch, error) || error_prefix(error, "the build failed");
}

bool runner_run(const Suite *suite, const RunOptions *options, Results *results, Error *error)
{
    *results = (Results){.shard = options->shard, .shards = options->shards};
    Store store;
    if (!selection_check(options->reference ? options->reference : suite, options, error) ||
        !store_open(&store, options->output, error))
        return false;
    const GitHead head = options->head ? *options->head : (GitHead){.modified = true};
    results->run = (Provenance){.commit = mem_strdup_optional(head.commit),
                                .modified = head.modified,
                                .changes = mem_strdup_optional(head.changes),
                                .suite = definition_digest(suite),
                                .skipped = selection_skipped(suite, options)};

    Session session;
    const bool ok = session_open(&session, suite, options, store.staging, error) &&
                    measure(&session, &store, results, error) &&
                    (results->fingerprint.fields[0] ||
                     fingerprint_probe(&session, &results->fingerprint, error)) &&
                    store_commit(&store, results, error);
    session_close(&session);
    store_close(&store);
    if (!ok)
        results_free(results);
    return ok;
}
