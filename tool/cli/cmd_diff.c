#include "cli/command.h"

#include "base/file.h"
#include "cli/read_progress.h"
#include "cli/terminal.h"
#include "report/diff_report.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *paths[SIDES];
    const char *output;
    const char *glob;
    bool has_format, full_names, help;
    Renames renames;
    DiffOptions options;
    Format format;
    size_t limit;
} Request;

static bool set_format(Request *request, const char *name)
{
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_MARKDOWN] = "markdown", [FORMAT_JSON] = "json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] && strcmp(name, names[i]) == 0) {
            request->format = (Format)i;
            return request->has_format = true;
        }
    }
    return false;
}

static Status set_option(Request *request, int option, char **argv)
{
    Error error;
    char *end;
    switch (option) {
    case 'i':
        request->options.inclusive = true;
        return STATUS_OK;
    case 'f':
        request->glob = optarg;
        return STATUS_OK;
    case 'e':
        request->options.event = optarg;
        return STATUS_OK;
    case 'r':
        if (renames_add(&request->renames, optarg, &error))
            return STATUS_OK;
        return cli_misuse(&diff_command, "--rename %s", error.message);
    case 'F':
        if (set_format(request, optarg))
            return STATUS_OK;
        return cli_misuse(&diff_command, "--format is text, markdown or json, not '%s'", optarg);
    case 'n':
        request->limit = strtoul(optarg, &end, 10);
        if (*optarg >= '0' && *optarg <= '9' && !*end)
            return STATUS_OK;
        return cli_misuse(&diff_command, "--limit takes a number of rows, not '%s'", optarg);
    case 'N':
        request->full_names = true;
        return STATUS_OK;
    case 'o':
        request->output = cli_output_path(optarg);
        return STATUS_OK;
    case 'h':
        request->help = true;
        return STATUS_OK;
    default:
        return cli_bad_option(&diff_command, option, argv);
    }
}

static Status parse(Request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"inclusive", no_argument, NULL, 'i'},    {"function", required_argument, NULL, 'f'},
        {"event", required_argument, NULL, 'e'},  {"rename", required_argument, NULL, 'r'},
        {"format", required_argument, NULL, 'F'}, {"limit", required_argument, NULL, 'n'},
        {"full-names", no_argument, NULL, 'N'},   {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    for (int option; (option = getopt_long(argc, argv, ":n:o:h", options, NULL)) != -1;)
        if (set_option(request, option, argv) != STATUS_OK)
            return STATUS_ERROR;
    if (request->help)
        return STATUS_OK;
    if (argc - optind != SIDES)
        return cli_misuse(&diff_command, "give two profiles, the base and the candidate");
    request->paths[SIDE_BASE] = argv[optind];
    request->paths[SIDE_CANDIDATE] = argv[optind + 1];
    if (strcmp(argv[optind], "-") == 0 && strcmp(argv[optind + 1], "-") == 0)
        return cli_misuse(&diff_command, "only one profile can come from standard input");
    for (Side side = 0; side < SIDES; side++)
        if (request->output && file_is_same(request->output, request->paths[side]))
            return cli_misuse(&diff_command, "the report would replace %s", request->output);
    if (!request->has_format)
        set_format(request, cli_implied_format(request->output));
    request->options.renames = &request->renames;
    return STATUS_OK;
}

static bool write_comparison(const Request *request, Profile *const profiles[SIDES], FILE *out,
                             Error *error)
{
    Diff diff;
    if (!diff_profiles(&diff, profiles[SIDE_BASE], profiles[SIDE_CANDIDATE], request->options,
                       error))
        return false;
    Details details = request->glob ? details_of(&diff, request->glob) : (Details){0};
    const bool ok = !request->glob || details.matched ||
                    error_set(error, "no function of either profile matches '%s'%s", request->glob,
                              strchr(request->glob, '*') ? "" : "; add * for the rest of a name");
    if (ok) {
        Document document = {.out = out,
                             .format = request->format,
                             .terminal = cli_terminal(out, request->full_names)};
        diff_report_write(&document, &diff, request->glob ? &details : NULL, request->limit);
    }
    details_free(&details);
    diff_free(&diff);
    return ok;
}

static Status compare(const Request *request)
{
    Error error;
    Output output = {.stream = stdout};
    if (request->output && !output_open(&output, request->output, &error))
        return cli_fail(&error);
    const ReadOptions read_options = cli_read_options();
    Profile *profiles[SIDES];
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        profiles[side] = profile_new(request->glob ? KEEP_LINES : 0);
        ok = ok && profile_read(profiles[side], request->paths[side], &read_options, &error);
    }
    ok = ok && write_comparison(request, profiles, output.stream, &error);
    if (request->output) {
        ok = ok && output_commit(&output, &error);
        output_discard(&output);
    }
    for (Side side = 0; side < SIDES; side++)
        profile_free(profiles[side]);
    return ok ? STATUS_OK : cli_fail(&error);
}

static Status run(int argc, char **argv)
{
    Request request = {0};
    Status status = parse(&request, argc, argv);
    if (status == STATUS_OK)
        status = request.help ? cli_help(&diff_command) : compare(&request);
    renames_free(&request.renames);
    return status;
}

const Command diff_command = {
    .name = "diff",
    .summary = "show which functions changed between two profiles",
    .help =
        "Usage: irgrind diff [OPTIONS] BASE CANDIDATE\n"
        "\n"
        "Compares two profiles from any producer: the totals, then the functions that changed,\n"
        "largest change first. Functions are paired across checkout folders, build hashes,\n"
        "library versions and clone suffixes. Either profile may be -, for standard input.\n"
        "\n"
        "Options:\n"
        "  --inclusive          compare costs with those of callees included\n"
        "  --function=GLOB      show the lines and callees of the matching functions\n"
        "  --rename=REGEX=TEXT  rewrite names and paths on both sides first; repeatable\n"
        "  --event=NAME         the event to compare (default: Ir, else the first shared)\n"
        "  --format=FORMAT      text, markdown or json\n"
        "  -n, --limit=N        show N rows of each table, and sum up the rest\n"
        "  --full-names         never shorten a name\n"
        "  -o, --output=FILE    write to FILE\n"
        "  -h, --help           show this help\n"
        "\n"
        "Examples:\n"
        "  irgrind diff before.out after.out\n"
        "  irgrind diff --function='parse*' before.out after.out\n"
        "  irgrind diff --rename='aws_lc_[0-9_]+=aws_lc_' --format=markdown a.out b.out\n",
    .run = run,
};
