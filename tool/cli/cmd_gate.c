#include "cli/command.h"

#include "cli/gate_outputs.h"
#include "cli/suite_run.h"
#include "history/cache.h"
#include "history/revision.h"

#include <stdlib.h>

enum {
    OPTION_ACCEPT = 0x100,
    OPTION_ALLOW_MISSING,
    OPTION_ALLOW_MISMATCH,
    OPTION_RENAME,
    OPTION_FORMAT,
    OPTION_FULL_NAMES,
    OPTION_AGAINST,
    OPTION_CACHE,
    OPTION_NO_CACHE,
    OPTION_KEEP,
};

typedef struct {
    Policy policy;
    GateReports reports;
    AgainstOptions against;
    bool runs_suite; /* some option says how */
} Request;

static Status judge(Request *request, const Results sides[SIDES], const StrVec *notes, Error *error)
{
    static const Status statuses[] = {[VERDICT_PASS] = STATUS_OK,
                                      [VERDICT_REGRESSION] = STATUS_FOUND,
                                      [VERDICT_ERROR] = STATUS_ERROR};
    Verdict verdict = verdict_judge(&sides[SIDE_BASE], &sides[SIDE_CANDIDATE], &request->policy);
    strvec_extend(&verdict.notes, notes);
    verdict_find_hot_paths(&verdict, request->reports.verbose);
    const Status status = cli_reports_write(&request->reports, &verdict, error)
                              ? statuses[verdict.status]
                              : cli_fail(error);
    verdict_free(&verdict);
    return status;
}

static Status gate_stored(Request *request, char *const *paths)
{
    Error error;
    Results sides[SIDES] = {0};
    bool ok = cli_reports_open(&request->reports, paths, SIDES, &error);
    for (Side side = 0; side < SIDES; side++)
        ok = ok && results_load(&sides[side], paths[side], &error);
    const Status status = ok ? judge(request, sides, &(StrVec){0}, &error) : cli_fail(&error);
    for (Side side = 0; side < SIDES; side++)
        results_free(&sides[side]);
    return status;
}

static Status gate_against(Request *request)
{
    Error error;
    Against against = {0};
    char *const inputs[] = {(char *)request->against.suite_path};
    cli_run_begin(&request->against.run);
    const bool ok = cli_reports_open(&request->reports, inputs, COUNT_OF(inputs), &error) &&
                    against_measure(&against, &request->against, &error);
    const Status status =
        ok ? judge(request, against.results, &against.notes, &error) : STATUS_ERROR;
    against_free(&against);
    cli_reports_close(&request->reports);
    cli_run_end();
    return ok ? status : cli_fail(&error);
}

static bool set_run_option(AgainstOptions *against, int option, Error *error)
{
    switch (option) {
    case 'c':
        against->suite_path = optarg;
        return true;
    case OPTION_CACHE:
        against->cache = optarg;
        return *optarg || error_set(error, "--cache needs a folder");
    case OPTION_NO_CACHE:
        against->cache = NULL;
        return true;
    case OPTION_KEEP:
        against->keep = optarg;
        return *optarg || error_set(error, "--keep needs a folder");
    default:
        return cli_run_option(&against->run, option, optarg, error);
    }
}

static bool set_option(Request *request, int option, Error *error)
{
    switch (option) {
    case OPTION_ACCEPT:
        strvec_add(&request->policy.accepted, "%s", optarg);
        return true;
    case OPTION_ALLOW_MISSING:
        request->policy.allow_missing = true;
        return true;
    case OPTION_ALLOW_MISMATCH:
        request->policy.allow_mismatch = true;
        return true;
    case OPTION_RENAME:
        return renames_add(&request->policy.renames, optarg, error) ||
               error_prefix(error, "--rename");
    case OPTION_FORMAT:
        return cli_reports_add(&request->reports, optarg, error);
    case 'o':
        request->reports.output = cli_output_path(optarg);
        return true;
    case 'v':
        request->reports.verbose = true;
        return true;
    case OPTION_FULL_NAMES:
        request->reports.full_names = true;
        return true;
    case OPTION_AGAINST:
        request->against.ref = optarg;
        return true;
    default:
        request->runs_suite = true;
        return set_run_option(&request->against, option, error);
    }
}

static Status parse_and_run(Request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"accept", required_argument, NULL, OPTION_ACCEPT},
        {"allow-missing", no_argument, NULL, OPTION_ALLOW_MISSING},
        {"allow-mismatch", no_argument, NULL, OPTION_ALLOW_MISMATCH},
        {"rename", required_argument, NULL, OPTION_RENAME},
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"output", required_argument, NULL, 'o'},
        {"verbose", no_argument, NULL, 'v'},
        {"full-names", no_argument, NULL, OPTION_FULL_NAMES},
        {"against", required_argument, NULL, OPTION_AGAINST},
        {"config", required_argument, NULL, 'c'},
        {"cache", required_argument, NULL, OPTION_CACHE},
        {"no-cache", no_argument, NULL, OPTION_NO_CACHE},
        {"keep", required_argument, NULL, OPTION_KEEP},
        {"jobs", required_argument, NULL, 'j'},
        {"filter", required_argument, NULL, OPTION_FILTER},
        {"shard", required_argument, NULL, OPTION_SHARD},
        {"seeds", required_argument, NULL, OPTION_SEEDS},
        {"off", required_argument, NULL, OPTION_OFF},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Error error;
    for (int option; (option = getopt_long(argc, argv, ":c:j:o:vh", options, NULL)) != -1;) {
        if (option == 'h')
            return cli_help(&gate_command);
        if (option == '?' || option == ':')
            return cli_bad_option(&gate_command, option, argv);
        if (!set_option(request, option, &error))
            return cli_misuse(&gate_command, "%s", error.message);
    }
    if (argc - optind != (request->against.ref ? 0 : SIDES))
        return cli_misuse(&gate_command,
                          "give either --against REF, or two results: BASE CANDIDATE");
    if (request->against.ref)
        return gate_against(request);
    if (request->runs_suite)
        return cli_misuse(&gate_command, "the options that say how to run a suite need --against");
    return gate_stored(request, argv + optind);
}

static Status run(int argc, char **argv)
{
    char *const cache = cache_default_folder();
    Request request = {.against = {.suite_path = SUITE_DEFAULT_PATH, .cache = cache}};
    const Status status = parse_and_run(&request, argc, argv);
    cli_reports_close(&request.reports);
    strvec_free(&request.against.run.filters);
    strvec_free(&request.policy.accepted);
    renames_free(&request.policy.renames);
    free(cache);
    return status;
}

const Command gate_command = {
    .name = "gate",
    .summary = "fail if a suite's counts grew, and say why",
    .help = "Usage: irgrind gate [OPTIONS] BASE CANDIDATE\n"
            "       irgrind gate [OPTIONS] --against REF\n"
            "\n"
            "Compares two results of `irgrind bench`: folders, folders of shards, or results.json\n"
            "files. With --against it makes both itself, from a git commit and the working tree,\n"
            "in a copy. The status is 0 for a pass, 1 for a regression and 2 for an error.\n"
            "\n"
            "Options:\n"
            "  --accept=NAME           let this benchmark regress; a glob, and repeatable\n"
            "  --allow-missing         pass although the candidate lacks some benchmarks\n"
            "  --allow-mismatch        compare although the fingerprints differ\n"
            "  --rename=REGEX=TEXT     rewrite function names and paths first; repeatable\n"
            "  --format=FORMAT[:FILE]  text, markdown, json, junit, html, bmf or\n"
            "                          github-benchmark; repeatable, with a file for each\n"
            "  -o, --output=FILE       write to FILE what would go to standard output\n"
            "  -v, --verbose           list every benchmark, and every function that changed\n"
            "  --full-names            never shorten a name\n"
            "  --against=REF           the base commit; REF... is where HEAD branched from REF\n"
            "  -h, --help              show this help\n"
            "\n"
            "Options with --against:\n"
            "  -c, --config=FILE       the suite file (default: irgrind.yml)\n"
            "  --keep=DIR              keep the results, in DIR/base and DIR/candidate\n"
            "  --cache=DIR             where bases are cached (default: ~/.cache/irgrind)\n"
            "  --no-cache              measure the base anew, and do not cache it\n"
            "  -j, --jobs=N            benchmarks at a time; by default, one for each CPU\n"
            "  --filter=GLOB           only the benchmarks whose name matches; repeatable\n"
            "  --shard=K/N             only every Nth benchmark, starting from the Kth\n"
            "  --seeds=N               count each benchmark under N seeds and stack offsets\n"
            "  --off=LEVERS            turn off some of the levers of `irgrind bench`\n"
            "\n"
            "Examples:\n"
            "  irgrind gate --against main\n"
            "  irgrind gate --accept=parse-large baseline.json results\n"
            "  irgrind gate --format=markdown:comment.md --format=junit:junit.xml base candidate\n",
    .run = run,
};
