#include "cli/command.h"

#include "base/escape.h"
#include "base/number.h"
#include "cli/suite_run.h"
#include "cli/terminal.h"
#include "gate/seeds.h"
#include "results/store.h"

#include <stdlib.h>

static bool list_only, build_first;

static const Option options[] = {
    HEADING("Options"),
    CONFIG_OPTION("the suite file; `irgrind init` writes one"),
    {'o', "output", "DIR", "where the results go", INTO(cli_run_options.output)},
    JOBS_OPTION,
    FILTER_OPTION,
    SHARD_OPTION,
    SEEDS_OPTION,
    ENGINE_OPTION,
    OFF_OPTION("turn off some of entropy, clock, stack, cpu, threads,\n"
               "loader, limits, listings, dates, inodes, host,\n"
               "environment, launcher, options, stdout, stdin, argv,\n"
               "tunables, directory, pids and binding, or all"),
    {0, "build", NULL, "run the suite's `build` first", INTO(build_first)},
    {0, "list", NULL, "print the names of the selected benchmarks, and count nothing",
     INTO(list_only)},
    HELP_OPTION,
    {0},
};

static char *remarks(const Result *result)
{
    StrVec notes = {0};
    const Metric *const metric = result_metric(result, METRIC_INSTRUCTIONS);
    const Spread spread = metric ? spread_of(metric) : (Spread){0};
    const int64_t max = result->limits.items[0].max;
    if (metric && metric->counts.count > 1)
        strvec_add(&notes, "%s to %s over %zu seeds", number_count((uint64_t)spread.min).text,
                   number_count((uint64_t)spread.max).text, metric->counts.count);
    if (result->reported)
        strvec_add(&notes, REPORTED_REMARK);
    strvec_extend(&notes, &result->doubts);
    if (max && spread.max > max)
        strvec_add(&notes, "over its budget of %s", number_count((uint64_t)max).text);
    if (result->time_box == TIME_BOX_FOUND)
        strvec_add(&notes, "runs for a set time, which the gate refuses");
    VEC_EACH (reason, &result->unpinned)
        strvec_add(&notes, "%s%s%s", reason == result->unpinned.items ? "not pinned: " : "",
                   *reason, strvec_contains(&result->outside, *reason) ? OUTSIDE_MARK : "");
    return strvec_join_and_free(&notes, "; ");
}

static Status summarize(const Results *results)
{
    Table *const table = table_new();
    table_column(table, "Instructions", NULL, COLUMN_NUMBER);
    table_column(table, "Benchmark", NULL, COLUMN_TEXT);
    table_column(table, "", NULL, COLUMN_TEXT);

    VEC_EACH (result, &results->benchmarks) {
        if (result->error) {

            table_text(table, "error");
            table_tone(table, TONE_BAD);
        } else {
            table_count(table, (uint64_t)result_instructions(result));
        }
        table_text(table, result->name);
        char *const text = remarks(result);
        table_text(table, text);
        table_tone(table, result->unpinned.count || result->time_box == TIME_BOX_FOUND ? TONE_WARN
                                                                                       : TONE_DIM);
        free(text);
    }
    table_write_text(table, stdout, cli_terminal(stdout, true), NULL, NULL);
    table_free(table);
    const size_t failed = results_count_errors(results);
    if (!failed)
        return STATUS_OK;

    fflush(stdout);
    VEC_EACH (result, &results->benchmarks)
        if (result->error)
            cli_print_failure(result->name, result->error);
    fprintf(stderr, "irgrind: %zu of %zu benchmarks failed\n", failed, results->benchmarks.count);
    return STATUS_ERROR;
}

static bool build(const Suite *suite, Error *error)
{
    if (!suite->build)
        return error_set(error, "--build was given, but the suite has no `build`");
    return runner_build(suite, &cli_run_options, NULL, NULL, error);
}

static Status list(const Suite *suite)
{
    Error error;
    StrVec names = {0};
    cli_run_begin();
    const bool ok = (!build_first || build(suite, &error)) &&
                    runner_list(suite, &cli_run_options, &names, &error);
    cli_run_end();
    for (size_t i = 0; ok && i < names.count; i++) {
        escape_write(stdout, ESCAPE_TERMINAL, names.items[i]);
        putchar('\n');
    }
    strvec_free(&names);
    return ok ? STATUS_OK : cli_fail(&error);
}

static Status measure(const Suite *suite)
{
    Error error;
    Results results;
    cli_run_begin();
    const bool built = !build_first || build(suite, &error);
    GitHead head = git_head(suite->folder);
    RunOptions run = cli_run_options;
    run.head = &head;
    const bool ran = built && runner_run(suite, &run, &results, &error);
    git_head_free(&head);
    cli_run_end();
    if (!ran)
        return cli_fail(&error);
    if (results.run.stale)
        cli_warn("warning: %s; %s", results.run.stale,
                 build_first ? "`build` did not make it anew"
                             : "--build runs the suite's `build` first");
    char *const self_skipped = results_describe_self_skipped(&results);
    if (self_skipped)
        cli_warn("%s", self_skipped);
    free(self_skipped);
    const Status status = summarize(&results);
    results_free(&results);
    return status;
}

static Status run(const Arguments *arguments)
{
    const char *const folder = cli_run_options.output;
    if (!arguments->operands.count && !list_only && !(folder && *folder))
        return cli_misuse(&bench_command, "name a folder for the results with -o DIR");
    Error error;
    if (!list_only && folder && *folder && !store_invalidate(folder, &error))
        return cli_fail(&error);
    return cli_with_suite(&bench_command, arguments, list_only ? list : measure);
}

const Command bench_command = {
    .name = "bench",
    .summary = "count each benchmark of a suite and store the results",
    .usage = "[OPTIONS] -o DIR\n",
    .description =
        "Runs the benchmarks of irgrind.yml repeatably, and replaces DIR/results.json and\n"
        "DIR/profiles, which `irgrind gate` compares. A benchmark that fails, times out or\n"
        "counts nothing is recorded as an error and makes the status 2; the others still run.\n",
    .options = options,
    .examples = "irgrind bench -o results\n"
                "irgrind bench --filter='parse*' --seeds=5 -o results\n"
                "irgrind bench --shard=2/4 -o results/2\n",
    .run = run,
};
