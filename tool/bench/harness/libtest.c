/* Rust's #[bench]. Each case has a process, in which it runs as a test: for one iteration. The
 * compiler inlines Bencher::iter, so that iteration is found by the clock reads around it. */
#include "bench/harness/cargo.h"
#include "bench/harness/clock_reads.h"

#include <stdlib.h>
#include <string.h>

/* The outer two time the whole run. */
static const ClockReads reads = {.total = 4, .start = 2};

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    return cargo_resolve(context, benchmark, "--test-threads n_threads", targets, error);
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)context;
    (void)error;
    cargo_drop_arguments(batch->target, run);
    STRVEC_ADD_ALL(&run->command, "--exact", batch->group, "--test-threads=1");
    if (batch->falls_back)
        strvec_add(&run->command, "--bench");
    else
        clock_reads_prepare(reads, run);
    return true;
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    (void)context;
    char *const printed = run_output_read(run, error);
    if (!printed)
        return false;
    const bool is_alone = strstr(printed, "\nrunning 1 test\n");
    const bool is_ignored = strstr(printed, " 0 failed; 1 ignored;");
    free(printed);
    if (!is_alone)
        return error_set(error, "did not run alone; move the filter in `command` to --filter");
    const uint32_t part = clock_reads_find(reads, run);
    if (is_ignored)
        reading_add(reading, batch->group)->skipped = true;
    else if (batch->falls_back)
        return cargo_read_report(run, batch->group, reading, error);
    else if (part != NO_ID)
        reading_add_part(reading, batch->group, run->dumps, part);
    else
        reading->lacks_symbols = true;
    return true;
}

const Harness libtest_harness = {
    .resolve = resolve, .list = cargo_list, .prepare = prepare, .read = read_run};
