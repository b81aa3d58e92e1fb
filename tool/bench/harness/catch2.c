/* Catch2. It can select a test case but not a benchmark, so each test case has a process. A
 * benchmark first runs to estimate its iterations, and what is counted is the sample that follows.
 */
#include "bench/harness/catch2_report.h"
#include "bench/harness/harness.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define REPORT "report.xml"
#define START "Catch::Benchmark::Detail::ChronometerModel<*>::start()*"
#define FROM "--collect-after=" START
#define UNTIL "--collect-until=Catch::Benchmark::Detail::ChronometerModel<*>::finish()*"
#define DUMP "--dump-before=Catch::RunContext::benchmarkEnded("

/* Catch2 refuses an option that is given twice. */
static void add_default(StrVec *command, const char *option, const char *value)
{
    VEC_EACH (word, command)
        if (starts_with(*word, option))
            return;
    STRVEC_ADD_ALL(command, option, value);
}

static void add_options(const HarnessContext *context, StrVec *command)
{
    add_default(command, "--benchmark-samples", "1");
    add_default(command, "--benchmark-warmup-time", "0");
    add_default(command, "--benchmark-no-analysis", NULL);
    add_default(command, "--order", "decl");
    STRVEC_ADD_ALL(command, "--reporter", "xml", "--out");
    strvec_add(command, "%s/" REPORT, context->seen_folder);
}

static bool read_report(const HarnessContext *context, Catch2Report *report, Error *error)
{
    char *const xml = harness_read(context, REPORT, error);
    *report = catch2_report_parse(xml ? xml : "");
    free(xml);
    return xml != NULL;
}

/* Benchmarks show only as they run. */
static bool list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    Benchmark run = benchmark_copy(&target->benchmark);
    add_options(context, &run.command);
    char *const printed = harness_run(context, &run, (const char *[]){NULL}, error);
    Catch2Report report;
    Error later;
    const bool ok = read_report(context, &report, printed ? error : &later) && printed;
    if (!ok && report.failed)
        error_set(error, "the test case '%s' fails", report.failed);
    VEC_EACH (benchmark, &report.benchmarks)
        cases_add(cases, benchmark->name, benchmark->test_case);
    catch2_report_free(&report);
    free(printed);
    benchmark_free(&run);
    return ok;
}

static void add_test_spec(StrVec *command, const char *name)
{
    Text text;
    FILE *const out = text_open(&text);
    for (; *name; name++)
        fprintf(out, ispunct((unsigned char)*name) ? "\\%c" : "%c", *name);
    char *const spec = text_close(&text);
    strvec_add(command, "%s", spec);
    free(spec);
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)error;
    add_options(context, &run->command);
    add_test_spec(&run->command, batch->group);
    if (!batch->falls_back)
        STRVEC_ADD_ALL(&run->options, FROM, UNTIL, "--zero-before=" START, DUMP "*");
    return true;
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    Catch2Report report;
    const bool ok = read_report(context, &report, error);
    const Profile *const whole = run->dumps->whole;
    bool is_found = run_output_matched(run, FROM) && run_output_matched(run, UNTIL) &&
                    !run_output_spans_processes(run);
    uint32_t next = 0;
    VEC_EACH (benchmark, &report.benchmarks) {
        while (next < whole->parts.count && !starts_with(whole->parts.items[next].trigger, DUMP))
            next++;
        const uint32_t part = next++;
        is_found = is_found && part < whole->parts.count &&
                   harness_agrees(context, batch, *cost_row(&whole->part_costs, part),
                                  benchmark->mean * (double)benchmark->iterations);
        if (strcmp(benchmark->test_case, batch->group) != 0 || !(is_found || batch->falls_back))
            continue;
        CaseCount *const count = is_found
                                     ? reading_add_part(reading, benchmark->name, run->dumps, part)
                                     : reading_add(reading, benchmark->name);
        count->iterations = benchmark->iterations;
        count->reported = is_found ? 0 : benchmark->mean;
    }
    reading->lacks_symbols = report.benchmarks.count && !is_found && !batch->falls_back;
    catch2_report_free(&report);
    return ok;
}

const Harness catch2_harness = {.list = list, .prepare = prepare, .read = read_run};
