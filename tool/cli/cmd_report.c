#include "cli/command.h"

#include "base/file.h"
#include "base/output.h"
#include "base/parse_number.h"
#include "cli/output_file.h"
#include "cli/terminal.h"
#include "profile/script_frames.h"
#include "report/view_html.h"

#include <stdlib.h>
#include <string.h>

/* Each in the order of its enum. */
#define VIEWS "flat|tree|scopes|folded|flame|html"
#define SORT_KEY_NAMES "comm|dso|symbol|file|line"
#define ORDERS "caller|callee"

#define FORMATS "text|tsv|markdown|json"

/* The views are the command's modes. */
enum {
    FLAT = 1 << VIEW_FLAT,
    TREE = 1 << VIEW_TREE,
    TABLES = FLAT | TREE | 1 << VIEW_SCOPES,
    FOLDED = 1 << VIEW_FOLDED,
    HTML = 1 << VIEW_HTML,
    DIFFERENTIAL = FOLDED | 1 << VIEW_FLAME | HTML,
};

static ReportOptions settings = {.percent_limit = -1};
static const char *view, *format, *sort, *order = "caller", *output_path;
static StrVec bases;
static enum { INLINE_BY_VIEW, INLINE_YES, INLINE_NO } inlining;
static bool full_names, native;

static bool parse_inlining(const Option *option, const char *value, Error *error)
{
    (void)value, (void)error;
    inlining = strcmp(option->name, "inline") == 0 ? INLINE_YES : INLINE_NO;
    return true;
}

static bool parse_percent_limit(const Option *option, const char *value, Error *error)
{
    return parse_share(&settings.percent_limit, value, error) || option_failed(option, error);
}

static bool parse_glob(const Option *option, const char *value, Error *error)
{
    (void)error;
    strvec_add_once(option->target, value);
    return true;
}

static bool parse_source_dir(const Option *option, const char *value, Error *error)
{
    strvec_add(&settings.source_folders, "%s/", value);
    return file_is_folder(value) || error_set(error, "--%s: %s is no folder", option->name, value);
}

/* Both halves get a final slash, so that /src does not match /src2. */
static bool parse_source_map(const Option *option, const char *value, Error *error)
{
    const int old = (int)strcspn(value, "=");
    if (old == 0 || !value[old])
        return option_refuse(option, "OLD=NEW, two folders", value, error);
    const char *const folder = value + old + 1;
    strvec_add(&settings.source_maps, "%.*s/=%s/", old - (value[old - 1] == '/'), value, folder);
    return file_is_folder(folder) ||
           error_set(error, "--%s: '%s' is no folder", option->name, folder);
}

static const Option options[] = {
    HEADING("Views"),
    TERM("flat", "self costs by thread, object and symbol, as `perf report --stdio`"),
    TERM("tree", "inclusive and self costs, with call chains under each row"),
    TERM("scopes", "a row per stack of named scopes, or of functions if there are none"),
    TERM("folded", "`a;b;c N` lines, for flamegraph.pl, inferno and speedscope"),
    TERM("flame", "a self-contained SVG with zoom and search"),
    TERM("html", "one self-contained page: flame graph, functions, calls and source"),
    HEADING("Options"),
    {0, "view", "VIEW", "default: flat, or what -o's .svg, .html or .folded implies", INTO(view),
     .choices = VIEWS},
    OUTPUT_OPTION(output_path, "write there instead of to standard output"),
    {0, "format", "FORMAT", "for tables: text, tsv (default for scopes), markdown, json",
     INTO(format), .choices = FORMATS, .modes = TABLES},
    {0, "sort", "KEYS",
     "flat: some of comm,dso,symbol,file,line; default: the first 3\n"
     "tree: children (default) or self",
     INTO(sort), .modes = FLAT | TREE},
    {0, "order", "ORDER", "tree: chains lead down from a caller (default), up from a callee",
     INTO(order), .choices = ORDERS, .modes = TREE},
    {0, "per-thread", NULL, "keep each thread of each process apart", INTO(settings.per_thread)},
    {0, "inline", NULL, "show inlined functions as frames; default except in flat, scopes",
     .parse = parse_inlining},
    {0, "no-inline", NULL, "count them toward the function that holds them",
     .parse = parse_inlining},
    {0, "native", NULL, "show the interpreter's functions too, not only the script's",
     INTO(native)},
    {0, "percent-limit", "N", "sum up what is below N%; default: 0.5 for tree, else 0",
     parse_percent_limit, .modes = ~(unsigned)HTML},
    {0, "focus", "GLOB", "keep only stacks with a matching function; repeatable", parse_glob,
     .target = &settings.filter.focus},
    {0, "hide", "GLOB", "give matching functions' cost to their callers; repeatable", parse_glob,
     .target = &settings.filter.hide},
    {0, "base", "PROFILE", "folded, flame, html: show the change from this; repeatable",
     INTO(bases), .modes = DIFFERENTIAL},
    {0, "rename", "REGEX=TEXT", "rewrite names before pairing them with the base's",
     INTO(settings.renames), .modes = DIFFERENTIAL},
    {0, "event", "NAME", "what to count; default: Ir, else the first; a page has all",
     INTO(settings.event)},
    {0, "title", "TEXT", "the heading; default: the profiled command", INTO(settings.title),
     .modes = ~(unsigned)FOLDED},
    {0, "source-dir", "DIR", "html: also look here for source files; repeatable", parse_source_dir,
     .modes = HTML},
    {0, "source-map", "OLD=NEW", "html: read what was built in folder OLD from NEW; repeatable",
     parse_source_map, .modes = HTML},
    {0, "no-source", NULL, "html: put no source text in the page", INTO(settings.omit_source),
     .modes = HTML},
    {0, "full-names", NULL, "do not shorten names to fit", INTO(full_names)},
    HELP_OPTION,
    {0},
};

static void add_sort_key(SortKey key)
{
    for (size_t i = 0; i < settings.sort_count; i++)
        if (settings.sort[i] == key)
            return;
    settings.sort[settings.sort_count++] = key;
}

/* What it may hold depends on the view. */
static bool parse_sort(Error *error)
{
    int choice = 0;
    bool ok = true;
    if (settings.view == VIEW_TREE) {
        ok = !sort || choice_parse(&choice, "sort", "children|self", sort, error);
        settings.by_self = choice == 1;
        return ok;
    }
    char *const list = mem_strdup(sort ? sort : "comm,dso,symbol");
    for (char *rest = list, *word; ok && (word = strsep(&rest, ","));)
        if ((ok = choice_parse(&choice, "sort", SORT_KEY_NAMES,
                               strcmp(word, "sym") ? word : "symbol", error)))
            add_sort_key((SortKey)choice);
    free(list);
    if (settings.per_thread)
        add_sort_key(SORT_COMM);
    return ok;
}

/* Fills in the defaults that depend on the view, and refuses what the view would ignore. */
static bool finish_settings(const Arguments *arguments, Error *error)
{
    view = view ? view : implied_choice(output_path, VIEWS, "flat");
    settings.view = (View)choice_index(VIEWS, view);
    const Option *const misplaced = arguments_misplaced(arguments, settings.view);
    if (misplaced)
        return error_set(error, "--%s does not apply to --view=%s%s", misplaced->name, view,
                         misplaced->target == &bases ? "; `irgrind diff` compares in a table" : "");
    if (settings.renames.count && !bases.count)
        return error_set(error, "--rename needs --base");
    if (inlining == INLINE_YES && bases.count)
        return error_set(error, "--inline does not apply with --base");

    const bool is_scopes = settings.view == VIEW_SCOPES;
    const bool inlines_by_default = !bases.count && settings.view != VIEW_FLAT && !is_scopes;
    settings.inlined_frames =
        inlining == INLINE_BY_VIEW ? inlines_by_default : inlining == INLINE_YES;
    if (TABLES & 1U << settings.view)
        settings.format = format_chosen(format, output_path, FORMATS, is_scopes ? "tsv" : "text");
    settings.order = (ChainOrder)choice_index(ORDERS, order);
    if (settings.percent_limit < 0)
        settings.percent_limit = settings.view == VIEW_TREE ? 0.5 : 0;
    return parse_sort(error);
}

static bool read_profiles(Profile *profile, const StrVec *paths, Error *error)
{
    const ReadOptions read_options = cli_read_options();
    VEC_EACH (path, paths)
        if (!profile_read(profile, *path, &read_options, error))
            return false;
    if (paths->count && !native)
        profile_keep_script_frames(profile);
    return true;
}

static bool write_report(Profile *profile, Profile *base, FILE *out, Error *error)
{
    if (settings.view == VIEW_HTML)
        return view_html(profile, base, &settings, out, error);
    settings.terminal = cli_terminal(out, full_names);
    Report report;
    if (!report_prepare(&report, profile, base, &settings, error))
        return false;
    for (size_t i = 0; !report_states_caveats(&report) && i < report.caveats.count; i++)
        cli_warn("%s", report.caveats.items[i]);
    report_write(&report, out);
    report_free(&report);
    return true;
}

static Status run(const Arguments *arguments)
{
    Error error;
    if (!arguments->operands.count)
        return cli_misuse(&report_command, "no profile to report on");
    if (!finish_settings(arguments, &error))
        return cli_misuse(&report_command, "%s", error.message);

    StrVec inputs = {0};
    strvec_extend(&inputs, &arguments->operands);
    strvec_extend(&inputs, &bases);
    Output output;
    Profile *const profile = profile_new(report_needs(&settings));
    Profile *const base = bases.count ? profile_new(report_needs(&settings)) : NULL;
    bool ok = output_file_open(&output, output_path, &inputs, &error) &&
              read_profiles(profile, &arguments->operands, &error) &&
              read_profiles(base, &bases, &error) &&
              write_report(profile, base, output.stream, &error);
    ok = output_file_finish(&output, ok, &error);
    profile_free(base);
    profile_free(profile);
    strvec_free(&inputs);
    return ok ? STATUS_OK : cli_fail(&error);
}

const Command report_command = {
    .name = "report",
    .summary = "show profiles as a table, a call tree, a flame graph or a page",
    .usage = "[--view=VIEW] [OPTIONS] PROFILE...\n",
    .description =
        "Merges the profiles and shows where their instructions went. Stacks are exact for\n"
        "profiles recorded with --record=stacks, and a labelled estimate for callgrind's.\n",
    .options = options,
    .examples = "irgrind report --sort=dso callgrind.out.1234\n"
                "irgrind report --view=tree --sort=self --order=callee callgrind.out.*\n"
                "irgrind report --base=before.out -o change.svg after.out\n"
                "irgrind report --hide='std::*' -o profile.html callgrind.out.1234\n",
    .run = run,
};
