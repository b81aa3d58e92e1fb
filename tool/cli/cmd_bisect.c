#include "cli/command.h"

#include "base/output.h"
#include "cli/output_file.h"
#include "cli/suite_run.h"
#include "cli/terminal.h"
#include "cli/workspace_options.h"
#include "history/bisect_report.h"

#define FORMATS "text|markdown|json"

static const char *format, *output_path;
static bool verbose, full_names;

static const Option options[] = {
    HEADING("Options"),
    {0, "format", FORMATS, "how to write what was found", INTO(format)},
    OUTPUT_OPTION(output_path, "write to FILE, in the format that its name implies"),
    {'v', "verbose", NULL, "list every function that changed", INTO(verbose)},
    {0, "full-names", NULL, "never shorten a name", INTO(full_names)},
    COMMITS_OPTIONS,
    HELP_OPTION,
    {0},
};

static Status run(const Arguments *arguments)
{
    const StrVec *const ends = &arguments->operands;
    if (ends->count < 1 || ends->count > 2)
        return cli_misuse(&bisect_command, "give a good commit, and at most one bad one");
    cli_run_begin();
    Error error;
    Output output;
    Bisection bisection = {0};
    bool ok = cli_open_report(&output, output_path, &error) &&
              bisect(&bisection, ends->items[0], ends->count > 1 ? ends->items[1] : "HEAD",
                     cli_workspace_options(), &error);
    if (ok)
        bisection_write(&bisection, format_chosen(format, output_path, FORMATS, "text"),
                        (VerdictStyle){cli_terminal(output.stream, full_names), verbose},
                        output.stream);
    ok = output_file_finish(&output, ok, &error);
    const Status status = bisection.errors.count     ? STATUS_ERROR
                          : bisection.culprits.count ? STATUS_FOUND
                                                     : STATUS_OK;
    bisection_free(&bisection);
    cli_run_end();
    return ok ? status : cli_fail(&error);
}

const Command bisect_command = {
    .name = "bisect",
    .summary = "find the commit at which a benchmark regressed",
    .usage = "[OPTIONS] GOOD [BAD]\n",
    .description =
        "For each benchmark that is over its limits at BAD (by default HEAD), finds the first\n"
        "commit at which it is so against GOOD, and explains that as the gate does. Commits are\n"
        "built in a copy, and skipped if that fails. The status is 1 if one was found, 0 if\n"
        "nothing regressed and 2 for an error.\n",
    .options = options,
    .examples = "irgrind bisect v1.2\n"
                "irgrind bisect --filter=parse v1.2 v1.3\n",
    .run = run,
};
