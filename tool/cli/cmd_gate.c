#include "cli/command.h"

#include "cli/gate_outputs.h"
#include "cli/output_file.h"
#include "cli/suite_run.h"
#include "cli/workspace_options.h"
#include "gate/likeness_notes.h"
#include "history/against.h"

#include <stdlib.h>

enum { MODE_STORED_RESULTS = MODE_RUNS_SUITE + 1 };

static Policy policy;
static GateOutputs outputs;
static const char *ref, *keep;

static const Option options[] = {
    HEADING("Options"),
    {0, "accept", "NAME", "let this benchmark regress; a glob, and repeatable",
     INTO(policy.accepted)},
    {0, "allow-missing", NULL, "pass although the candidate lacks some benchmarks",
     INTO(policy.allow_missing)},
    {0, "allow-mismatch", NULL, "compare although the fingerprints differ",
     INTO(policy.allow_mismatch)},
    {0, "rename", "REGEX=TEXT", "rewrite function names and paths first; repeatable",
     INTO(policy.renames)},
    {0, "format", "FORMAT[:FILE]",
     "text, markdown, json, junit, html, bmf,\n"
     "github-benchmark or github-annotations;\n"
     "repeatable, with a file for each",
     option_gate_format, &outputs, .choices = VERDICT_FORMATS},
    OUTPUT_OPTION(outputs.path, "write to FILE what would go to standard output"),
    {'v', "verbose", NULL, "list every benchmark, and every function that changed",
     INTO(outputs.verbose)},
    {0, "full-names", NULL, "never shorten a name", INTO(outputs.full_names)},
    {0, "against", "REF", "the base commit; REF... is where HEAD branched from REF", INTO(ref)},
    HELP_OPTION,
    HEADING("Options with --against"),
    CONFIG_OPTION("the suite file (default: irgrind.yml)"),
    {0, "keep", "DIR", "keep the results, in DIR/base and DIR/candidate", option_folder, &keep,
     .modes = RUNS_SUITE},
    CACHE_OPTION("for bases and compiled code (default: ~/.cache/irgrind)"),
    NO_CACHE_OPTION("measure the base anew, and cache nothing"),
    JOBS_OPTION,
    FILTER_OPTION,
    SHARD_OPTION,
    SEEDS_OPTION,
    ENGINE_OPTION,
    OFF_OPTION("turn off some of the levers of `irgrind bench`"),
    {0},
};

static Status judge(const Results *base, const Results *candidate, const StrVec *notes,
                    Error *error)
{
    static const Status statuses[] = {[VERDICT_PASS] = STATUS_OK,
                                      [VERDICT_REGRESSION] = STATUS_FOUND,
                                      [VERDICT_ERROR] = STATUS_ERROR};
    Verdict verdict = verdict_judge(base, candidate, &policy);
    strvec_extend(&verdict.notes, notes);
    verdict_quote_errors(&verdict);
    verdict_find_hot_paths(&verdict, outputs.verbose);
    const Status status =
        gate_outputs_write(&outputs, &verdict, error) ? statuses[verdict.status] : cli_fail(error);
    verdict_free(&verdict);
    return status;
}

static Status gate_stored(const StrVec *paths)
{
    Error error;
    Results sides[SIDES] = {0};
    bool ok = gate_outputs_open(&outputs, paths, &error);
    for (Side side = 0; side < SIDES; side++)
        ok = ok && results_load(&sides[side], paths->items[side], &error);
    if (ok && strcmp(paths->items[SIDE_BASE], paths->items[SIDE_CANDIDATE]) == 0)
        cli_warn("warning: %s is compared with itself", paths->items[SIDE_BASE]);
    StrVec notes = ok ? likeness_of_stored(&sides[SIDE_BASE], &sides[SIDE_CANDIDATE]) : (StrVec){0};
    const Status status =
        ok ? judge(&sides[SIDE_BASE], &sides[SIDE_CANDIDATE], &notes, &error) : cli_fail(&error);
    strvec_free(&notes);
    for (Side side = 0; side < SIDES; side++)
        results_free(&sides[side]);
    gate_outputs_close(&outputs);
    return status;
}

static Status gate_against(void)
{
    cli_run_begin();
    Error error;
    Against against = {0};
    const bool ok = gate_outputs_open(&outputs, STRVEC_OF_ONE(cli_suite_path), &error) &&
                    against_measure(&against, ref, keep, cli_workspace_options(), &error);
    const Status status = ok ? judge(&against.sides[SIDE_BASE].results,
                                     &against.sides[SIDE_CANDIDATE].results, &against.notes, &error)
                             : STATUS_ERROR;
    against_free(&against);
    gate_outputs_close(&outputs);
    cli_run_end();
    return ok ? status : cli_fail(&error);
}

static Status run(const Arguments *arguments)
{
    if (arguments->operands.count != (ref ? 0 : SIDES))
        return cli_misuse(&gate_command,
                          "give either --against REF, or two results: BASE CANDIDATE");
    if (ref)
        return gate_against();
    if (arguments_misplaced(arguments, MODE_STORED_RESULTS))
        return cli_misuse(&gate_command, "the options that say how to run a suite need --against");
    return gate_stored(&arguments->operands);
}

const Command gate_command = {
    .name = "gate",
    .summary = "fail if a suite's counts grew, and say why",
    .usage = "[OPTIONS] BASE CANDIDATE\n"
             "[OPTIONS] --against REF\n",
    .description =
        "Compares two results of `irgrind bench`: folders, folders of shards, or results.json\n"
        "files. With --against it makes both itself, from a git commit and the working tree,\n"
        "in a copy. The status is 0 for a pass, 1 for a regression and 2 for an error.\n",
    .options = options,
    .examples =
        "irgrind gate --against main\n"
        "irgrind gate --accept=parse-large baseline.json results\n"
        "irgrind gate --format=markdown:comment.md --format=junit:junit.xml base candidate\n",
    .run = run,
};
