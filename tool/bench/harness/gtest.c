/* GoogleTest. Each test is a case with a process of its own, and its body is one iteration. */
#include "bench/harness/clock_reads.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define REPORT "report.json"
#define BODY "--collect-during=*::TestBody()*"

/* The report's whole milliseconds are too coarse, so a stripped test is counted between the reads
 * that they come from. After one for the random seed, the program, the suite and the test each take
 * a date and a start, and then each an end. */
static const ClockReads reads = {.total = 10, .start = 7};

/* A suite's line is "Suite.", and each of its tests has an indented one. Either may have a comment.
 */
static bool list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    char *const printed = harness_run(context, &target->benchmark,
                                      (const char *[]){"--gtest_list_tests", NULL}, error);
    StrVec lines = {0};
    strvec_split(&lines, printed, "\n");
    const char *suite = NULL;
    VEC_EACH (line, &lines) {
        char *const comment = strstr(*line, "  # ");
        if (comment)
            *comment = '\0';
        if (!starts_with(*line, "  ")) {
            suite = ends_with(*line, ".") && !strchr(*line, ' ') ? *line : NULL;
        } else if (suite) {
            char *const name = mem_printf("%s%s", suite, *line + 2);
            const bool is_disabled = starts_with(name, "DISABLED_") || strstr(name, ".DISABLED_") ||
                                     strstr(name, "/DISABLED_");
            if (!is_disabled ||
                strvec_contains(&target->benchmark.command, "--gtest_also_run_disabled_tests"))
                cases_add(cases, name, name);
            free(name);
        }
    }
    strvec_free(&lines);
    free(printed);
    return printed != NULL;
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)error;
    strvec_add(&run->command, "--gtest_filter=%s", batch->group);
    strvec_add(&run->command, "--gtest_output=json:%s/" REPORT, context->seen_folder);
    strvec_add(&run->command, "--gtest_repeat=1");
    /* A test need not bear a second run, so there is no warm-up to bind its library calls. */
    strvec_add(&run->environment, "LD_BIND_NOW=1");
    if (batch->falls_back)
        clock_reads_prepare(reads, run);
    else
        strvec_add(&run->options, BODY);
    return true;
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    json_t *const report = harness_read_json(context, REPORT, error);
    if (!report)
        return false;
    const char *result = NULL;
    json_unpack(report, "{s[{s[{ss}]}]}", "testsuites", "testsuite", "result", &result);
    const bool ran_one = json_integer_value(json_object_get(report, "tests")) == 1;
    const bool is_skipped = result && strcmp(result, "COMPLETED") != 0;
    json_decref(report);
    if (!ran_one)
        return harness_refuse_selection(error);

    const uint32_t part = clock_reads_find(reads, run);
    if (is_skipped)
        reading_add(reading, batch->group)->skipped = true;
    else if (run_output_matched(run, BODY))
        reading_add_whole(reading, batch->group, run->dumps);
    else if (!batch->falls_back)
        reading->lacks_symbols = true;
    else if (part != NO_ID)
        reading_add(reading, batch->group)->reported =
            (double)*cost_row(&run->dumps->whole->part_costs, part);
    else
        return error_set(error, "has no symbol for its TestBody, and its clock reads do not show "
                                "where that is; do not strip it");
    return true;
}

const Harness gtest_harness = {.list = list, .prepare = prepare, .read = read_run};
