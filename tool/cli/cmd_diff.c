#include "cli/command.h"

#include "base/output.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "profile/script_frames.h"
#include "report/diff_report.h"
#include "report/view_html.h"

#include <stdlib.h>
#include <string.h>

#define FORMATS "text|markdown|json|html"

/* The formats are the command's modes. */
#define TABLES (~(1U << FORMAT_HTML))

static Renames renames;
static DiffOptions diff_options = {.renames = &renames};
static const char *glob, *format, *output_path;
static size_t limit;
static bool full_names, native, assembly;

static const Option options[] = {
    HEADING("Options"),
    {0, "inclusive", NULL, "compare costs with those of callees included",
     INTO(diff_options.inclusive), .modes = TABLES},
    {0, "function", "GLOB", "show the lines and callees of the matching functions", INTO(glob),
     .modes = TABLES},
    {0, "asm", NULL, "with --function, also show the instructions that changed", INTO(assembly),
     .modes = TABLES},
    {0, "rename", "REGEX=TEXT", "rewrite names and paths on both sides first; repeatable",
     INTO(renames)},
    {0, "native", NULL, "show the interpreter's functions too, not only the script's",
     INTO(native)},
    {0, "event", "NAME", "the event to compare (default: Ir, else the first shared)",
     INTO(diff_options.event)},
    {0, "format", "FORMAT", "text, markdown, json, or html for a page of all events", INTO(format),
     .choices = FORMATS},
    {'n', "limit", "N", "show N rows of each table, and sum up the rest", INTO(limit),
     .modes = TABLES},
    {0, "full-names", NULL, "never shorten a name", INTO(full_names), .modes = TABLES},
    OUTPUT_OPTION(output_path, "write to FILE"),
    HELP_OPTION,
    {0},
};

/* With --asm, a function that lacks its code is an error only if all that changed do. */
static bool check_details(const Details *details, Error *error)
{
    if (!details->matched)
        return error_set(error, "no function of either profile matches '%s'%s", glob,
                         strchr(glob, '*') ? "" : "; add * for the rest of a name");
    VEC_EACH (detail, &details->functions)
        if (!detail->no_code)
            return true;
    return !details->functions.count || error_set(error, "%s", details->functions.items->no_code);
}

static bool write_report(Profile *const profiles[SIDES], Format written, FILE *out, Error *error)
{
    Diff diff;
    if (!diff_profiles(&diff, profiles[SIDE_BASE], profiles[SIDE_CANDIDATE], diff_options, error))
        return false;
    bool *const chosen = glob ? details_choose(&diff, glob) : NULL;
    Details details = glob
                          ? details_of(&diff, profiles, (DetailOptions){chosen, .blocks = assembly})
                          : (Details){0};
    free(chosen);
    const bool ok = !glob || check_details(&details, error);
    Document document = {
        .out = out,
        .format = written,
        .terminal = cli_terminal(out, full_names),
    };
    if (ok)
        diff_report_write(&document, &diff, glob ? &details : NULL, limit);
    details_free(&details);
    diff_free(&diff);
    return ok;
}

static Status run(const Arguments *arguments)
{
    char *const *const paths = arguments->operands.items;
    if (arguments->operands.count != SIDES)
        return cli_misuse(&diff_command, "give two profiles, the base and the candidate");
    if (strcmp(paths[SIDE_BASE], "-") == 0 && strcmp(paths[SIDE_CANDIDATE], "-") == 0)
        return cli_misuse(&diff_command, "only one profile can come from standard input");
    const Format written = format_chosen(format, output_path, FORMATS, "text");
    const Option *const misplaced = arguments_misplaced(arguments, written);
    if (misplaced)
        return cli_misuse(&diff_command, "--%s does not apply to a page", misplaced->name);
    const bool is_page = written == FORMAT_HTML;
    const ReportOptions page = {.view = VIEW_HTML, .event = diff_options.event, .renames = renames};
    if (assembly && !glob)
        return cli_misuse(&diff_command, "--asm needs --function=GLOB");
    Error error;
    Output output;
    if (!output_file_open(&output, output_path, &arguments->operands, &error))
        return cli_fail(&error);

    const ReadOptions read_options = cli_read_options();
    Profile *profiles[SIDES];
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        profiles[side] =
            profile_new((is_page ? report_needs(&page) : 0) | (glob ? DETAILS_NEED : 0) |
                        (diff_options.event ? KEEP_METRICS : 0) |
                        (diff_options.inclusive || !native ? KEEP_STACKS : 0));
        ok = ok && profile_read(profiles[side], paths[side], &read_options, &error);
        if (ok && !native)
            profile_keep_script_frames(profiles[side]);
    }
    if (ok && is_page)
        ok = view_html(profiles[SIDE_CANDIDATE], profiles[SIDE_BASE], &page, output.stream, &error);
    else if (ok)
        ok = write_report(profiles, written, output.stream, &error);
    ok = output_file_finish(&output, ok, &error);
    for (Side side = 0; side < SIDES; side++)
        profile_free(profiles[side]);
    return ok ? STATUS_OK : cli_fail(&error);
}

const Command diff_command = {
    .name = "diff",
    .summary = "show which functions changed between two profiles",
    .usage = "[OPTIONS] BASE CANDIDATE\n",
    .description =
        "Compares two profiles from any producer: the totals, then the functions that changed,\n"
        "largest change first. Functions are paired across checkout folders, build hashes,\n"
        "library versions and clone suffixes. Either profile may be -, for standard input.\n",
    .options = options,
    .examples = "irgrind diff before.out after.out\n"
                "irgrind diff --function='parse*' before.out after.out\n"
                "irgrind diff --function=parse --asm before.out after.out\n"
                "irgrind diff --rename='aws_lc_[0-9_]+=aws_lc_' --format=markdown a.out b.out\n",
    .run = run,
};
