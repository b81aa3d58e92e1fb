#include "cli/command.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/number.h"
#include "base/parse_number.h"
#include "bench/noise.h"
#include "cli/suite_run.h"

#include <stdlib.h>
#include <string.h>

enum { NOISE_FORMAT = 1, SHOWN_FUNCTIONS = 5, LISTED_FUNCTIONS = 20 };

static unsigned runs = NOISE_DEFAULT_RUNS;
static bool in_place;
static const char *format = "text";

static bool parse_runs(const Option *option, const char *value, Error *error)
{
    return parse_count_between(&runs, value, 2, NOISE_MAX_RUNS, error) ||
           option_failed(option, error);
}

static const Option options[] = {
    HEADING("Options"),
    CONFIG_OPTION("the suite file"),
    {'n', "runs", "N", "runs of each benchmark; 8 by default", .parse = parse_runs},
    JOBS_OPTION,
    FILTER_OPTION,
    ENGINE_OPTION,
    OFF_OPTION("turn off levers, as for `irgrind bench`"),
    {0, "in-place", NULL, "make no copy, and leave the directory unvaried", INTO(in_place)},
    {0, "format", "FORMAT", "text or json", INTO(format), .choices = "text|json"},
    HELP_OPTION,
    {0},
};

static double spread_percent(const NoiseFinding *finding)
{
    return number_share((uint64_t)(finding->most - finding->least), (uint64_t)finding->least);
}

static void print_field(const char *label, const char *text)
{
    printf("  %s: ", label);
    escape_write(stdout, ESCAPE_TERMINAL, text);
    putchar('\n');
}

static void print_noise(const NoiseFinding *finding)
{
    printf("noisy, spread %s (%s): %zu counts in %zu runs, from %s to %s\n",
           number_count((uint64_t)(finding->most - finding->least)).text,
           number_change(spread_percent(finding)).text + strlen("+"), finding->distinct,
           finding->counts.count, number_count((uint64_t)finding->least).text,
           number_count((uint64_t)finding->most).text);
    for (size_t i = 0; i < finding->moved.count && i < SHOWN_FUNCTIONS; i++) {
        printf("  %14s  ", number_delta(change_delta(&finding->moved.items[i])).text);
        escape_write(stdout, ESCAPE_TERMINAL, finding->moved.items[i].function->name);
        putchar('\n');
    }
    if (finding->moved.count > SHOWN_FUNCTIONS)
        printf("  %14s  and %zu more\n", "", finding->moved.count - SHOWN_FUNCTIONS);
    print_field("likely cause", finding->cause);
    print_field("remedy", finding->remedy);
}

static void print_text(const NoiseFindings *findings)
{
    VEC_EACH (finding, findings) {
        escape_write(stdout, ESCAPE_TERMINAL, finding->name);
        fputs(": ", stdout);
        if (finding->error) {
            puts("error");
        } else if (finding->cause) {
            print_noise(finding);
        } else {
            printf("repeatable, %s in all %zu runs\n", number_count((uint64_t)finding->least).text,
                   finding->counts.count);
            VEC_EACH (reason, &finding->unpinned)
                print_field("may still move", *reason);
        }
    }
}

static json_t *finding_json(const NoiseFinding *finding)
{
    if (finding->error)
        return json_pack("{so sb so}", "name", escape_json(finding->name), "exact", false, "error",
                         escape_json(finding->error));
    json_t *const counts = json_array(), *const moved = json_array();
    VEC_EACH (count, &finding->counts)
        json_array_append_new(counts, json_integer(*count));

    for (size_t i = 0; i < finding->moved.count && i < LISTED_FUNCTIONS; i++)
        json_array_append_new(
            moved, json_pack("{so sI}", "name", escape_json(finding->moved.items[i].function->name),
                             "delta", (json_int_t)change_delta(&finding->moved.items[i])));
    return json_pack(
        "{so sb so sI sI sI sf so so so? ss?}", "name", escape_json(finding->name), "exact",
        !finding->cause, "counts", counts, "distinct", (json_int_t)finding->distinct, "min",
        (json_int_t)finding->least, "max", (json_int_t)finding->most, "spread_percent",
        spread_percent(finding), "reasons", strvec_json(&finding->unpinned), "functions", moved,
        "cause", finding->cause ? escape_json(finding->cause) : NULL, "remedy", finding->remedy);
}

static void print_json(const NoiseFindings *findings)
{
    json_t *const list = json_array();
    VEC_EACH (finding, findings)
        json_array_append_new(list, finding_json(finding));
    json_write_and_free(
        json_pack("{si si so}", "format", NOISE_FORMAT, "runs", runs, "benchmarks", list), stdout);
}

static Status conclude(const NoiseFindings *findings)
{
    if (strcmp(format, "json") == 0)
        print_json(findings);
    else
        print_text(findings);
    fflush(stdout);
    Status status = STATUS_OK;
    VEC_EACH (finding, findings) {
        if (finding->error) {
            cli_print_failure(finding->name, finding->error);
            status = STATUS_ERROR;
        } else if (finding->cause && status == STATUS_OK) {
            status = STATUS_FOUND;
        }
    }
    return status;
}

static Status check(const Suite *suite)
{
    Error error;
    Trials trials;
    NoiseFindings findings = {0};
    cli_run_begin();
    const bool ran = trials_run(&trials, suite, &cli_run_options, runs, in_place, &error);
    cli_run_end();
    const Status status = ran && noise_findings_make(&findings, &trials, &error)
                              ? conclude(&findings)
                              : cli_fail(&error);
    noise_findings_free(&findings);
    trials_free(&trials);
    return status;
}

static Status run(const Arguments *arguments)
{
    return cli_with_suite(&noise_command, arguments, check);
}

const Command noise_command = {
    .name = "noise",
    .summary = "check that a suite's counts repeat, and say why if they do not",
    .usage = "[OPTIONS]\n",
    .description =
        "Reruns the benchmarks of irgrind.yml, in a temporary copy of the project, while it\n"
        "varies the environment, the directory, the CPU set and the load. For each it prints\n"
        "\"repeatable\", or the spread, the functions that moved, the likely cause and its "
        "remedy.\n"
        "The status is 1 if any count moved.\n",
    .options = options,
    .examples = "irgrind noise\n"
                "irgrind noise --runs=20 --format=json\n"
                "irgrind noise --filter=parse --off=entropy\n",
    .run = run,
};
