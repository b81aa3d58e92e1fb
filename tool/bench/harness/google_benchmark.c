/* Google Benchmark. Each case has a process, in which it runs twice for one iteration. What is
 * counted is what the framework times in the second run. */
#include "bench/harness/harness.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define REPORT "report.json"
#define FROM "--collect-after=benchmark::State::ResumeTiming()*"
#define UNTIL "--collect-until=benchmark::State::PauseTiming()*"

/* Each run of a case enters both, but the compiler may have inlined either. */
static const char *const run_starts[] = {"--zero-before=benchmark::*::Run(benchmark::State&)*",
                                         "--zero-before=benchmark::State::StartKeepRunning()*"};

/* Before 1.8, --benchmark_min_time is a number of seconds and ignored if it has a unit. */
enum { TAKES_UNITS, TAKES_SECONDS };

static bool list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    char *const help =
        harness_run(context, &target->benchmark, (const char *[]){"--help", NULL}, error);
    target->dialect = help && strstr(help, "<integer>x") ? TAKES_UNITS : TAKES_SECONDS;
    free(help);
    char *const printed = harness_run(context, &target->benchmark,
                                      (const char *[]){"--benchmark_list_tests=true", NULL}, error);
    StrVec lines = {0};
    strvec_split(&lines, printed ? printed : "", "\n");
    VEC_EACH (line, &lines)
        cases_add(cases, *line, *line);
    strvec_free(&lines);
    free(printed);
    return printed != NULL;
}

static void add_filter(StrVec *command, const char *name)
{
    Text text;
    FILE *const out = text_open(&text);
    for (; *name; name++)
        fprintf(out, strchr("\\^$.|?*+()[{", *name) ? "\\%c" : "%c", *name);
    char *const escaped = text_close(&text);
    strvec_add(command, "--benchmark_filter=^%s$", escaped);
    free(escaped);
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)error;
    static const char *const times[][2] = {
        [TAKES_UNITS] = {"1x", "0.01s"}, [TAKES_SECONDS] = {"0", "0.01"}};
    add_filter(&run->command, batch->group);
    strvec_add(&run->command, "--benchmark_min_time=%s",
               times[batch->target->dialect][batch->falls_back]);
    strvec_add(&run->command, "--benchmark_out=%s/" REPORT, context->seen_folder);
    STRVEC_ADD_ALL(&run->command, "--benchmark_out_format=json", "--benchmark_repetitions=2",
                   "--benchmark_report_aggregates_only=false");
    if (!batch->falls_back)
        STRVEC_ADD_ALL(&run->options, FROM, UNTIL, run_starts[0], run_starts[1]);
    return true;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *const text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double nanoseconds(const json_t *row)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    /* With UseManualTime, the real time is whatever the case says. */
    const bool is_manual = strstr(text_of(row, "name"), "/manual_time");
    double time = json_number_value(json_object_get(row, is_manual ? "cpu_time" : "real_time"));
    for (size_t i = 0; i < COUNT_OF(units) && strcmp(units[i], text_of(row, "time_unit")) != 0; i++)
        time *= 1000;
    return time;
}

/* A case that asks for aggregates only has no other rows, and their `iterations` are repetitions.
 */
static void read_rows(const json_t *rows, bool reported, CaseCount *count)
{
    bool has_run = false;
    for (size_t i = 0; i < json_array_size(rows) && !count->error; i++) {
        const json_t *const row = json_array_get(rows, i);
        if (json_is_true(json_object_get(row, "error_occurred")))
            count->error = mem_printf("failed: %s", text_of(row, "error_message"));
        count->skipped |= json_is_true(json_object_get(row, "skipped"));
        if (strcmp(text_of(row, "run_type"), "aggregate") == 0)
            continue;
        has_run = true;
        count->iterations = json_integer_value(json_object_get(row, "iterations"));
        count->reported = reported ? nanoseconds(row) : 0;
    }
    if (!has_run && !count->error)
        count->error = mem_strdup("reported no iterations; replace ReportAggregatesOnly() with "
                                  "DisplayAggregatesOnly()");
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    json_t *const report = harness_read_json(context, REPORT, error);
    if (!report)
        return false;
    CaseCount *const count = reading_add_whole(reading, batch->group, run->dumps);
    read_rows(json_object_get(report, "benchmarks"), batch->falls_back, count);
    json_decref(report);
    reading->lacks_symbols =
        !batch->falls_back && !count->error && !count->skipped &&
        !(run_output_matched(run, FROM) && run_output_matched(run, UNTIL) &&
          (run_output_matched(run, run_starts[0]) || run_output_matched(run, run_starts[1])));
    return true;
}

const Harness google_benchmark_harness = {.list = list, .prepare = prepare, .read = read_run};
