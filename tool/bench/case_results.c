#include "bench/case_results.h"

#include "bench/definition.h"
#include "bench/doubts.h"
#include "profile/divide.h"
#include "results/result_profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Result *find_case(const Measurement *measurement, const char *name)
{
    for (size_t i = 1; i < measurement->results.count; i++)
        if (strcmp(measurement->results.items[i].name, name) == 0)
            return &measurement->results.items[i];
    return NULL;
}

/* It is defined as the suite has it, not as the harness ran it. */
static Result *add_case(Measurement *measurement, const CasePlan *plan, const char *name)
{
    const Benchmark *const benchmark = plan->benchmark;
    Result result = measurement_new_result(plan->session, benchmark);
    result.parent = result.name;
    result.name = mem_strdup(name);
    definition_add_input(result.definition, plan->session->suite, benchmark);
    result.named = definition_digest_files(plan->session->suite, benchmark);
    limits_free(&result.limits);
    result.limits = benchmark_case_limits(benchmark, name + strlen(benchmark->name) + 1);
    result.failures = strvec_copy(&measurement->results.items[0].failures);
    result.data = project_data_copy(&measurement->results.items[0].data);
    result.loaded = json_incref(measurement->results.items[0].loaded);
    VEC_PUSH(&measurement->results, result);
    return &measurement->results.items[measurement->results.count - 1];
}

/* A function's limit holds in the cases that run it. `profile` is NULL if there is none. */
static void drop_unmatched_limits(const Measurement *measurement, Recorder *recorder,
                                  Result *result, CasePlan *plan, const Profile *profile)
{
    VEC_EACH (limits, &result->limits) {
        size_t kept = 0;
        for (size_t i = 0; i < limits->functions.count; i++) {
            const FunctionLimit limit = limits->functions.items[i];
            if (profile &&
                measurement_has_function(measurement, recorder, profile, limit.pattern)) {
                strvec_add_once(&plan->limited, limit.pattern);
                limits->functions.items[kept++] = limit;
            } else {
                free(limit.pattern);
            }
        }
        limits->functions.count = kept;
    }
}

static void add_reported(const Measurement *measurement, Recorder *recorder, Result *result,
                         const BatchRun *batch, const CaseCount *count, const Dumps *dumps)
{
    if (!(batch->run.levers & batch->plan->session->allowed & LEVER_CLOCK)) {
        result_fail(result,
                    "has iterations that cannot be found, and without the lever `clock` the "
                    "framework's report is no count; turn that on, or do not strip it");
        return;
    }
    if (!(count->reported > 0 && count->reported < (double)INT64_MAX)) {
        result_fail(result, "reported a time that is no count");
        return;
    }
    result->reported = true;
    Metric *const metric =
        result_add_count(result, METRIC_INSTRUCTIONS, (int64_t)fmax(1, round(count->reported)));
    if (metric->counts.count == 1)
        metric->unrounded = count->reported;
    measurement_add_reasons(result, dumps->whole);
    drop_unmatched_limits(measurement, recorder, result, batch->plan, NULL);
}

/* `totals` are the profile's before it was divided. */
static void add_unrounded(Result *result, const Profile *profile, const Cost *totals,
                          int64_t iterations)
{
    VEC_EACH (metric, &result->metrics) {
        const uint32_t event = profile_find_event(profile, metric_event(metric->name));
        if (event_adds_up(&profile->events.items[event]))
            metric->unrounded = (double)totals[event] / (double)iterations;
    }
}

static bool add_counted(const Measurement *measurement, Recorder *recorder, Result *result,
                        const BatchRun *batch, const CaseCount *count, Error *error)
{
    const bool is_first = !result->metrics.count;
    Profile *const profile = dumps_read_label(&(Label){count->dumps}, error);
    if (!profile)
        return false;
    bool ok = true;
    if (!profile->events.count || !profile->total[0]) {
        result_fail(result, "counted nothing");
    } else {
        Cost totals[MAX_EVENTS];
        memcpy(totals, profile->total, profile->events.count * sizeof *totals);
        if (is_first && !harness_of(batch->plan->benchmark)->is_interpreted)
            result->doubts = doubts_of_case(profile);
        profile_divide(profile, count->iterations);
        measurement_add_counts(measurement, recorder, result, profile);
        if (is_first && count->iterations > 1)
            add_unrounded(result, profile, totals, count->iterations);
        if (is_first)
            drop_unmatched_limits(measurement, recorder, result, batch->plan, profile);
        ok = !is_first || measurement_record_profile(measurement, recorder, result, profile, error);
    }
    profile_free(profile);
    return ok;
}

static bool was_listed_twice(const CasePlan *plan, const char *name)
{
    VEC_EACH (repeated, &plan->repeated.strings)
        if (strcmp(*repeated, name) == 0)
            return true;
    return false;
}

/* The result that the count goes to, or NULL if it is dropped or has failed. */
static Result *result_for(Measurement *measurement, CasePlan *plan, const char *name,
                          const CaseCount *count, unsigned seed)
{
    intern_number(&plan->cases, name);
    if (!selection_has_case(plan->benchmark, name, plan->session->options))
        return NULL;
    if (count->skipped && !count->error) {
        intern_number(&plan->self_skipped, name);
        return NULL;
    }
    Result *result = find_case(measurement, name);
    if (!result) {
        result = add_case(measurement, plan, name);
        result->iterations = count->iterations > 0 ? count->iterations : 1;
        result->warm_ups = count->warm_ups > 0 ? count->warm_ups : 0;
    }
    const size_t seeds = result->metrics.count ? result->metrics.items[0].counts.count : 0;
    const char *const failure = was_listed_twice(plan, name) || seeds > seed
                                    ? "is the name of two cases; rename one"
                                : count->error          ? count->error
                                : count->iterations < 1 ? "ran no iteration"
                                : seeds < seed ? "ran under one seed, and not under another"
                                               : NULL;
    if (failure && !result->error)
        result_fail(result, failure);
    return result->error ? NULL : result;
}

/* Nothing that was selected may go missing unnoticed. */
static void fail_uncounted(Measurement *measurement, const BatchRun *batch, const Reading *reading,
                           unsigned seed)
{
    VEC_EACH (listed, &batch->batch.cases) {
        bool was_read = false;
        VEC_EACH (count, &reading->counts)
            was_read = was_read || strcmp(count->name, *listed) == 0;
        char *const name = case_plan_name(batch->plan, batch->batch.target, *listed);
        if (!was_read && !find_case(measurement, name))
            result_fail(add_case(measurement, batch->plan, name), "was listed, but did not run");
        free(name);
    }
    for (size_t i = 1; i < measurement->results.count; i++) {
        Result *const result = &measurement->results.items[i];
        if (!result->error && result->metrics.items[0].counts.count <= seed)
            result_fail(result, "ran under one seed, and not under another");
    }
}

bool case_results_add(Measurement *measurement, Recorder *recorder, const BatchRun *batch,
                      const Reading *reading, const Dumps *dumps, unsigned seed, Error *error)
{
    measurement_record_fingerprint(measurement, recorder, dumps->whole);
    VEC_EACH (count, &reading->counts) {
        char *const name = case_plan_name(batch->plan, batch->batch.target, count->name);
        Result *const result = result_for(measurement, batch->plan, name, count, seed);
        free(name);
        if (result && count->reported != 0)
            add_reported(measurement, recorder, result, batch, count, dumps);
        else if (result && !add_counted(measurement, recorder, result, batch, count, error))
            return false;
    }
    fail_uncounted(measurement, batch, reading, seed);
    return true;
}

static bool has_count(const Result *result)
{
    return result->metrics.count && !result->reported;
}

bool case_results_have_count(const Measurement *measurement)
{
    VEC_EACH (result, &measurement->results)
        if (has_count(result))
            return true;
    return false;
}

/* A case that runs for a set time takes as long by any clock, and so gets as many iterations. */
static int64_t count_in_trial(const Result *result, const CaseCount *count)
{
    if (count->error)
        return TRIAL_FAILED;
    if (count->iterations != result->iterations || count->warm_ups != result->warm_ups ||
        !count->dumps.count)
        return TRIAL_NOT_COMPARABLE;
    Error failure;
    Profile *const profile = dumps_read_label(&(Label){count->dumps}, &failure);
    const int64_t total = profile && profile->events.count
                              ? (int64_t)profile->total[0] / count->iterations
                              : TRIAL_FAILED;
    profile_free(profile);
    return total;
}

static int64_t find_in_trial(const Result *result, const BatchRun *batch, const Reading *reading)
{
    VEC_EACH (count, &reading->counts) {
        char *const name = case_plan_name(batch->plan, batch->batch.target, count->name);
        const bool is_found = strcmp(name, result->name) == 0;
        free(name);
        if (is_found)
            return count_in_trial(result, count);
    }
    return TRIAL_FAILED;
}

TrialCounts case_results_of_trial(const Measurement *measurement, const BatchRun *batch,
                                  const Reading *reading)
{
    TrialCounts counts = {0};
    VEC_EACH (result, &measurement->results) {
        const int64_t count = !has_count(result) ? TRIAL_NOT_COMPARABLE
                              : reading          ? find_in_trial(result, batch, reading)
                                                 : TRIAL_FAILED;
        VEC_PUSH(&counts, count);
    }
    return counts;
}

void case_results_finish(Measurement *measurement, const BatchRun *batch)
{
    CasePlan *const plan = batch->plan;
    const char *const failure = measurement->results.items[0].error;
    for (size_t i = 0; failure && i < batch->batch.cases.count; i++) {
        char *const name = case_plan_name(plan, batch->batch.target, batch->batch.cases.items[i]);
        result_fail(add_case(measurement, plan, name), failure);
        free(name);
    }
    Result *const whole = measurement->results.items;
    if (failure && measurement->results.count == 1) { /* its cases are not known */
        json_decref(whole->definition);
        whole->definition = definition_of(plan->benchmark);
        whole->parent = batch->batch.target->name ? mem_strdup(plan->benchmark->name) : NULL;
    } else {
        result_free(whole);
        memmove(whole, whole + 1, --measurement->results.count * sizeof *whole);
    }
    VEC_EACH (result, &measurement->results) {
        plan->has_results = true;
        plan->has_failures |= result->error != NULL;
    }
}
