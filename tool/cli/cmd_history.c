#include "cli/command.h"

#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "base/parse_number.h"
#include "cli/output_file.h"
#include "cli/suite_run.h"
#include "cli/terminal.h"
#include "cli/workspace_options.h"
#include "history/cache.h"
#include "history/series/counting.h"
#include "history/series/formats.h"

#define FORMATS "text|markdown|html|json"

static const char *given_store, *format, *output_path;
static bool stored, retry, only_drift, full_names;
static unsigned last;

static bool parse_last(const Option *option, const char *value, Error *error)
{
    return parse_count_between(&last, value, 1, MAX_COMMITS, error) || option_failed(option, error);
}

static const Option options[] = {
    HEADING("Options"),
    {'n', "last", "N", "only the last N commits of the range", .parse = parse_last},
    {0, "store", "DIR", "where results are kept (default: in the cache)", option_folder,
     .target = &given_store},
    {0, "stored", NULL, "count nothing, and show what the store has", INTO(stored)},
    {0, "retry", NULL, "count again the commits at which something failed", INTO(retry)},
    {0, "shard", "K/N", "only the Kth of N equal stretches of the range", .parse = option_shard},
    {0, "format", FORMATS, "how to write the history", INTO(format)},
    OUTPUT_OPTION(output_path, "write to FILE, in the format that its name implies"),
    {0, "drift", NULL, "list only the benchmarks that drifted most; text or markdown",
     INTO(only_drift)},
    {0, "full-names", NULL, "never shorten a name", INTO(full_names)},
    COMMITS_OPTIONS,
    HELP_OPTION,
    {0},
};

static void write_timeline(const Timeline *timeline, Format chosen, FILE *out)
{
    Document document = {out, chosen, .terminal = cli_terminal(out, full_names)};
    if (chosen == FORMAT_JSON)
        json_write_and_free(timeline_json(timeline), out);
    else if (chosen == FORMAT_HTML)
        timeline_write_html(timeline, out);
    else if (only_drift)
        timeline_write_drift(timeline, &document);
    else
        timeline_write_document(timeline, &document);
}

static bool has_counts(const Timeline *timeline)
{
    VEC_EACH (track, &timeline->tracks)
        if (track->series.count)
            return true;
    return false;
}

static bool show(const Workspace *workspace, const Commits *commits, const char *store,
                 Format chosen, Output *output, Error *error)
{
    Timeline timeline;
    bool ok = timeline_read(&timeline, workspace, commits, store, error) &&
              (timeline.missing < commits->count ||
               error_set(error, "%s has no commit of the range", store));
    if (ok)
        write_timeline(&timeline, chosen, output->stream);
    ok = output_file_finish(output, ok, error) &&
         (has_counts(&timeline) || error_set(error, "no benchmark was counted at any commit"));
    timeline_free(&timeline);
    return ok;
}

static bool trace_history(const char *range, const char *store, Format chosen, Output *output,
                          Error *error)
{
    WorkspaceOptions settings = cli_workspace_options();
    settings.run.shard = settings.run.shards = 0; /* they divide the commits here */
    strvec_add(&settings.outputs, "%s", store);
    Workspace workspace = {0};
    Commits commits = {0};
    bool ok = (stored || file_make_folders(store, error)) &&
              workspace_open(&workspace, &settings, error) &&
              range_list(&workspace.checkout, range, last, store, &commits, error);
    if (ok && cli_run_options.shards)
        range_shard(&commits, cli_run_options.shard, cli_run_options.shards);
    if (ok && !commits.count)
        cli_warn("the shard has no commits");
    else
        ok = ok && (stored || counting_run(&workspace, &commits, store, retry, error)) &&
             show(&workspace, &commits, store, chosen, output, error);
    commits_free(&commits);
    workspace_close(&workspace);
    strvec_free(&settings.outputs);
    return ok;
}

static Status run(const Arguments *arguments)
{
    const StrVec *const operands = &arguments->operands;
    const Format chosen = format_chosen(format, output_path, FORMATS, "text");
    if (operands->count > 1)
        return cli_misuse(&history_command, "give one range, such as v1.2..main");
    if (only_drift && chosen > FORMAT_MARKDOWN)
        return cli_misuse(&history_command, "--drift is for text and markdown");
    if (stored && retry)
        return cli_misuse(&history_command, "--stored counts nothing, so it cannot --retry");
    if (cli_run_options.shards && !operands->count && !last)
        return cli_misuse(&history_command,
                          "--shard needs a range or --last, the same in each shard");
    const char *const cache = cli_workspace_options().cache;
    if (!given_store && !cache)
        return cli_misuse(&history_command, "without a cache, name a folder with --store");
    char *const store =
        given_store ? mem_strdup(given_store) : cache_history(cache, cli_suite_path);

    cli_run_begin();
    Error error;
    Output output;
    const bool ok =
        cli_open_report(&output, output_path, &error) &&
        trace_history(operands->count ? operands->items[0] : NULL, store, chosen, &output, &error);
    output_file_finish(&output, false, NULL);
    free(store);
    cli_run_end();
    return ok ? STATUS_OK : cli_fail(&error);
}

const Command history_command = {
    .name = "history",
    .summary = "count each commit of a range, and list the steps and the drift",
    .usage = "[OPTIONS] [RANGE]\n",
    .description =
        "Counts each first-parent commit by today's suite, in a copy, and keeps the results, so\n"
        "that a later run counts only what is new. A step is a change that the gate would not\n"
        "have passed over, and the drift is the sum of all others. RANGE is A..B, which includes\n"
        "A. By default it ends at HEAD, and starts at the oldest stored commit or 20 back.\n",
    .options = options,
    .examples = "irgrind history v1.2..main\n"
                "irgrind history --store=counts --shard=1/4 --last=1000\n"
                "irgrind history --store=counts --stored -o history.html\n",
    .run = run,
};
