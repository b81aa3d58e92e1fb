/* Google Benchmark. Each case has a process, in which it runs twice for one iteration. What is
 * counted is what the framework times in the second run. */
#include "bench/harness/harness.h"

#include "base/glob.h"

#include <stdlib.h>
#include <string.h>

#define REPORT "report.json"
#define LIST "--benchmark_list_tests=true"
#define STATE "benchmark::State::"

/* Each run of a case passes both functions of a pair, but LTO may have inlined either. */
static const char *const triggers[][2] = {
    {"--zero-before=benchmark::*::Run(benchmark::State&)*",
     "--zero-before=" STATE "StartKeepRunning()*"},
    {"--collect-after=" STATE "ResumeTiming()*", "--collect-after=" STATE "StartKeepRunning()*"},
    {"--collect-until=" STATE "PauseTiming()*", "--collect-until=" STATE "FinishKeepRunning()*"},
};

/* Before 1.8, --benchmark_min_time is a number of seconds and ignored if it has a unit. */
enum { TAKES_UNITS, TAKES_SECONDS };

/* Appends the lines that the program prints with these options; `second` may be NULL. */
static bool read_lines(const HarnessContext *context, const Target *target, const char *first,
                       const char *second, StrVec *lines, Error *error)
{
    char *const printed =
        harness_run(context, &target->benchmark, (const char *[]){first, second, NULL}, error);
    strvec_split(lines, printed, "\n");
    free(printed);
    return printed != NULL;
}

/* What the program also prints when no case matches is its own, such as a banner. */
static bool list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    StrVec help = {0}, own = {0}, lines = {0};
    read_lines(context, target, "--help", NULL, &help, error);
    target->dialect = TAKES_SECONDS;
    VEC_EACH (line, &help)
        if (strstr(*line, "<integer>x"))
            target->dialect = TAKES_UNITS;
    read_lines(context, target, LIST, "--benchmark_filter=^$", &own, error);
    bool ok = read_lines(context, target, LIST, NULL, &lines, error);
    VEC_EACH (line, &lines)
        if (glob_match("Benchmark * Time * CPU * Iterations*", *line))
            ok = error_set(error, "ran its cases when it was asked to list them; a script or "
                                  "`sh -c` must pass its arguments on to one program");
    VEC_EACH (line, &lines)
        if (!strvec_contains(&own, *line))
            cases_add(cases, *line, *line);
    strvec_free(&help);
    strvec_free(&own);
    strvec_free(&lines);
    return ok;
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)error;
    static const char *const times[][2] = {
        [TAKES_UNITS] = {"1x", "0.01s"}, [TAKES_SECONDS] = {"0", "0.01"}};
    char *const filter = harness_exact_regex(batch->group);
    strvec_add(&run->command, "--benchmark_filter=%s", filter);
    free(filter);
    strvec_add(&run->command, "--benchmark_min_time=%s",
               times[batch->target->dialect][batch->falls_back]);
    strvec_add(&run->command, "--benchmark_out=%s/" REPORT, context->seen_folder);
    STRVEC_ADD_ALL(&run->command, "--benchmark_out_format=json", "--benchmark_repetitions=2",
                   "--benchmark_report_aggregates_only=false");
    for (size_t i = 0; !batch->falls_back && i < COUNT_OF(triggers); i++)
        STRVEC_ADD_ALL(&run->options, triggers[i][0], triggers[i][1]);
    return true;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *const text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Its real time is then whatever the case says. */
static bool is_timed_manually(const json_t *row)
{
    return strstr(text_of(row, "name"), "/manual_time");
}

static double nanoseconds(const json_t *row)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double time =
        json_number_value(json_object_get(row, is_timed_manually(row) ? "cpu_time" : "real_time"));
    for (size_t i = 0; i < COUNT_OF(units) && strcmp(units[i], text_of(row, "time_unit")) != 0; i++)
        time *= 1000;
    return time;
}

static bool is_aggregate(const json_t *row)
{
    return strcmp(text_of(row, "run_type"), "aggregate") == 0;
}

/* The last run's row or, if the case reports only aggregates, that of the mean. Its `iterations`
 * are then repetitions, and each thread is taken to have run the one that was asked for. */
static const json_t *read_rows(const json_t *rows, CaseCount *count)
{
    const json_t *last = json_array_get(rows, 0);
    for (size_t i = 0; i < json_array_size(rows) && !count->error; i++) {
        const json_t *const row = json_array_get(rows, i);
        if (json_is_true(json_object_get(row, "error_occurred")))
            count->error = mem_printf("failed: %s", text_of(row, "error_message"));
        count->skipped |= json_is_true(json_object_get(row, "skipped"));
        if (!is_aggregate(row))
            last = row;
    }
    count->iterations =
        json_integer_value(json_object_get(last, is_aggregate(last) ? "threads" : "iterations"));
    return last;
}

/* An aggregate may be of a whole family, as those of Complexity are. */
static bool are_of_one_case(const json_t *rows)
{
    const char *const first = text_of(json_array_get(rows, 0), "run_name");
    for (size_t i = 1; i < json_array_size(rows); i++) {
        const json_t *const row = json_array_get(rows, i);
        if (!is_aggregate(row) && strcmp(text_of(row, "run_name"), first) != 0)
            return false;
    }
    return true;
}

static bool found_intervals(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                            const json_t *row, int64_t iterations)
{
    for (size_t i = 0; i < COUNT_OF(triggers); i++)
        if (!run_output_matched(run, triggers[i][0]) && !run_output_matched(run, triggers[i][1]))
            return false;
    const bool sets_iterations =
        strstr(batch->group, "/iterations:") || strstr(batch->group, "/min_time:");
    if ((is_aggregate(row) && sets_iterations) || run_output_spans_processes(run))
        return false;
    /* What the time of several threads means has changed between versions. */
    return is_timed_manually(row) || json_integer_value(json_object_get(row, "threads")) > 1 ||
           harness_agrees(context, batch, run->dumps->whole->total[0],
                          nanoseconds(row) * (double)iterations);
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    json_t *const report = harness_read_json(context, REPORT, error);
    if (!report)
        return false;
    CaseCount *const count = batch->falls_back
                                 ? reading_add(reading, batch->group)
                                 : reading_add_whole(reading, batch->group, run->dumps);
    const json_t *const row = read_rows(json_object_get(report, "benchmarks"), count);
    if (batch->falls_back)
        count->reported = nanoseconds(row);
    else if (!count->error && is_timed_manually(row) && run_output_spans_processes(run))
        count->error =
            mem_strdup("times itself and starts a process, so no figure has all its work");
    else if (!count->error && !count->skipped)
        reading->lacks_symbols = !found_intervals(context, batch, run, row, count->iterations);
    const bool ran_one = are_of_one_case(json_object_get(report, "benchmarks"));
    json_decref(report);
    return ran_one || harness_refuse_selection(error);
}

const Harness google_benchmark_harness = {.list = list, .prepare = prepare, .read = read_run};
