/* Criterion.rs. Each case has a process, in which --test runs it for one iteration. */
#include "bench/harness/cargo.h"
#include "bench/harness/clock_reads.h"

#include <stdlib.h>

#define FROM "--collect-after=<criterion::measurement::WallTime as *>::start*"
#define UNTIL "--collect-until=<criterion::measurement::WallTime as *>::end*"

/* By Batch.falls_back. LTO inlines the two functions, and iter_custom calls neither. */
enum { BY_SYMBOLS, BY_CLOCK_READS, BY_REPORT };

/* A Bencher times its whole loop, set-up included, and inside that the iterations. */
static const ClockReads reads = {.total = 4, .start = 2};

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    return cargo_resolve(context, benchmark, "--sample-size", targets, error);
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)error;
    cargo_drop_arguments(batch->target, run);
    char *const filter = harness_exact_regex(batch->group);
    STRVEC_ADD_ALL(&run->command, "--bench", filter);
    free(filter);
    if (batch->falls_back == BY_SYMBOLS)
        STRVEC_ADD_ALL(&run->options, FROM, UNTIL);
    else if (batch->falls_back == BY_CLOCK_READS)
        clock_reads_prepare(reads, run);

    if (batch->falls_back == BY_REPORT) /* 0.3 takes only whole seconds */
        STRVEC_ADD_ALL(&run->command, "--warm-up-time=1", "--measurement-time=1",
                       "--sample-size=10", "--nresamples=10", "--noplot",
                       "--output-format=bencher");
    else
        strvec_add(&run->command, "--test");
    strvec_add(&run->options,
               "--trace-children-skip=*/gnuplot"); /* which it asks for its version */
    /* Without this it starts Cargo to find the target folder, and keeps its baselines there. */
    strvec_add(&run->environment, "CRITERION_HOME=%s", context->seen_folder);
    return true;
}

static bool check_selection(const RunOutput *run, Error *error)
{
    char *const output = run_output_read(run, error);
    StrVec lines = {0};
    strvec_split(&lines, output, "\n");
    unsigned cases = 0;
    for (size_t i = 1; i < lines.count; i++)
        cases +=
            starts_with(lines.items[i - 1], "Testing ") && strcmp(lines.items[i], "Success") == 0;
    const bool ok = output && (cases <= 1 || harness_refuse_selection(error));
    strvec_free(&lines);
    free(output);
    return ok;
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    (void)context;
    if (batch->falls_back == BY_REPORT)
        return cargo_read_report(run, batch->group, reading, error);
    if (!check_selection(run, error))
        return false;
    const uint32_t part =
        batch->falls_back == BY_CLOCK_READS ? clock_reads_find(reads, run) : NO_ID;
    if (part != NO_ID)
        reading_add_part(reading, batch->group, run->dumps, part);
    else if (run_output_matched(run, FROM) && run_output_matched(run, UNTIL))
        reading_add_whole(reading, batch->group, run->dumps);
    else
        reading->lacks_symbols = true;
    return true;
}

const Harness criterion_harness = {
    .resolve = resolve, .list = cargo_list, .prepare = prepare, .read = read_run};
