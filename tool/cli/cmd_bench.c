#include "cli/command.h"

#include "base/number.h"
#include "cli/suite_run.h"
#include "cli/terminal.h"
#include "gate/seeds.h"

#include <stdlib.h>

typedef struct {
    const char *path;
    RunOptions run;
    bool list, build;
} Request;

static Status list(const Suite *suite, const RunOptions *options)
{
    Error error;
    if (!runner_check_filters(suite, options, &error))
        return cli_fail(&error);
    for (size_t i = 0; i < suite->benchmarks.count; i++)
        if (runner_selects(suite, i, options))
            puts(suite->benchmarks.items[i].name);
    return STATUS_OK;
}

static char *remarks(const Result *result)
{
    StrVec notes = {0};
    Spread spread = {0};
    if (!result->error)
        spread = spread_of(result, result->counts.count);
    if (result->counts.count > 1)
        strvec_add(&notes, "%s to %s over %zu seeds", number_count((uint64_t)spread.min).text,
                   number_count((uint64_t)spread.max).text, result->counts.count);
    if (result->limits.max && spread.max > result->limits.max)
        strvec_add(&notes, "over its budget of %s",
                   number_count((uint64_t)result->limits.max).text);
    VEC_EACH (reason, &result->unpinned)
        strvec_add(&notes, "%s%s", reason == result->unpinned.items ? "not exact: " : "", *reason);
    return strvec_join_and_free(&notes, "; ");
}

static Status summarize(const Results *results)
{
    Table *const table = table_new();
    table_column(table, "Instructions", NULL, COLUMN_NUMBER);
    table_column(table, "Benchmark", NULL, COLUMN_TEXT);
    table_column(table, "", NULL, COLUMN_TEXT);
    size_t failed = 0;
    VEC_EACH (result, &results->benchmarks) {
        if (result->error) {
            failed++;
            table_text(table, "error");
            table_tone(table, TONE_BAD);
        } else {
            table_count(table, (uint64_t)result->instructions);
        }
        table_text(table, result->name);
        char *const text = remarks(result);
        table_text(table, text);
        table_tone(table, result->unpinned.count ? TONE_WARN : TONE_DIM);
        free(text);
    }
    table_write_text(table, stdout, cli_terminal(stdout, true), NULL, NULL);
    table_free(table);
    if (!failed)
        return STATUS_OK;

    fflush(stdout);
    VEC_EACH (result, &results->benchmarks)
        if (result->error)
            cli_print_failure(result->name, result->error);
    fprintf(stderr, "irgrind: %zu of %zu benchmarks failed\n", failed, results->benchmarks.count);
    return STATUS_ERROR;
}

static bool build(const Suite *suite, const RunOptions *options, Error *error)
{
    if (!suite->build)
        return error_set(error, "--build was given, but the suite has no `build`");
    return runner_build(suite, options, error);
}

static Status measure(const Suite *suite, Request *request)
{
    Error error;
    Results results;
    cli_run_begin(&request->run);
    const bool ran = (!request->build || build(suite, &request->run, &error)) &&
                     runner_run(suite, &request->run, &results, &error);
    cli_run_end();
    if (!ran)
        return cli_fail(&error);
    const Status status = summarize(&results);
    results_free(&results);
    return status;
}

static Status carry_out(Request *request)
{
    if (!request->list && !(request->run.output && *request->run.output))
        return cli_misuse(&bench_command, "name a folder for the results with -o DIR");
    Error error;
    Suite suite;
    if (!suite_load(&suite, request->path, &error))
        return cli_fail(&error);
    const Status status = request->list ? list(&suite, &request->run) : measure(&suite, request);
    suite_free(&suite);
    return status;
}

static Status parse_and_run(Request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"config", required_argument, NULL, 'c'},
        {"output", required_argument, NULL, 'o'},
        {"jobs", required_argument, NULL, 'j'},
        {"filter", required_argument, NULL, OPTION_FILTER},
        {"shard", required_argument, NULL, OPTION_SHARD},
        {"seeds", required_argument, NULL, OPTION_SEEDS},
        {"off", required_argument, NULL, OPTION_OFF},
        {"build", no_argument, NULL, 'b'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":c:o:j:h", options, NULL)) != -1;) {
        if (option == 'h')
            return cli_help(&bench_command);
        if (option == '?' || option == ':')
            return cli_bad_option(&bench_command, option, argv);
        if (option == 'c')
            request->path = optarg;
        else if (option == 'o')
            request->run.output = optarg;
        else if (option == 'b')
            request->build = true;
        else if (option == 'l')
            request->list = true;
        else if (!cli_run_option(&request->run, option, optarg, &error))
            return cli_misuse(&bench_command, "%s", error.message);
    }
    if (optind < argc)
        return cli_misuse(&bench_command, "unexpected '%s'; use -c FILE or --filter=GLOB",
                          argv[optind]);
    return carry_out(request);
}

static Status run(int argc, char **argv)
{
    Request request = {.path = SUITE_DEFAULT_PATH};
    const Status status = parse_and_run(&request, argc, argv);
    strvec_free(&request.run.filters);
    return status;
}

const Command bench_command = {
    .name = "bench",
    .summary = "count each benchmark of a suite and store the results",
    .help = "Usage: irgrind bench [OPTIONS] -o DIR\n"
            "\n"
            "Runs the benchmarks of irgrind.yml repeatably, and replaces DIR/results.json and\n"
            "DIR/profiles, which `irgrind gate` compares. A benchmark that fails, times out or\n"
            "counts nothing is recorded as an error and makes the status 2; the others still run.\n"
            "\n"
            "Options:\n"
            "  -c, --config=FILE  the suite file; `irgrind init` writes one\n"
            "  -o, --output=DIR   where the results go\n"
            "  -j, --jobs=N       benchmarks at a time; by default, one for each CPU\n"
            "  --filter=GLOB      only the benchmarks whose name matches; may be repeated\n"
            "  --shard=K/N        only every Nth benchmark, starting from the Kth\n"
            "  --seeds=N          count each benchmark under N seeds and stack offsets\n"
            "  --off=LEVERS       turn off some of entropy, clock, stack, cpu, threads,\n"
            "                     environment, launcher, options, stdout, stdin, argv,\n"
            "                     tunables, directory and pids, or all\n"
            "  --build            run the suite's `build` first\n"
            "  --list             print the names of the selected benchmarks, and run nothing\n"
            "  -h, --help         show this help\n"
            "\n"
            "Examples:\n"
            "  irgrind bench -o results\n"
            "  irgrind bench --filter='parse*' --seeds=5 -o results\n"
            "  irgrind bench --shard=2/4 -o results/2\n",
    .run = run,
};
