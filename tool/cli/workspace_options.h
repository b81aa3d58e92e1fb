/* What the commands that build and count commits share. */
#ifndef IRGRIND_CLI_WORKSPACE_OPTIONS_H
#define IRGRIND_CLI_WORKSPACE_OPTIONS_H

#include "base/output.h"
#include "cli/suite_run.h"
#include "history/workspace.h"

/* As option_text, for a value that must not be empty. */
OptionParser option_folder;

/* For --cache=DIR, and for --no-cache, which has no value. The last of them holds. */
OptionParser option_cache;

/* clang-format off */
#define CACHE_OPTION(help) {0, "cache", "DIR", (help), option_cache, .modes = RUNS_SUITE}
#define NO_CACHE_OPTION(help) {0, "no-cache", NULL, (help), option_cache, .modes = RUNS_SUITE}
#define COMMITS_OPTIONS                                                          \
    CONFIG_OPTION("the suite file (default: irgrind.yml)"),                      \
    CACHE_OPTION("where compiled code is cached (default: ~/.cache/irgrind)"),   \
    NO_CACHE_OPTION("compile everything for each commit"),                       \
    JOBS_OPTION, FILTER_OPTION, SEEDS_OPTION, ENGINE_OPTION,                     \
    OFF_OPTION("turn off some of the levers of `irgrind bench`")
/* clang-format on */

/* By the options so far, and cli_run_options as it is. It owns nothing. */
WorkspaceOptions cli_workspace_options(void);

/* output_file_open for a report that must not replace the suite file. */
bool cli_open_report(Output *output, const char *path, Error *error);

#endif
