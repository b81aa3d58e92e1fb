#include "cli/command.h"

#include "base/file.h"
#include "base/parse_number.h"
#include "cli/read_progress.h"
#include "cli/terminal.h"
#include "report/report.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ReportOptions options;
    StrVec bases;
    const char *output;
    char *sort;     /* what it may hold depends on the view */
    unsigned given; /* a bit per entry of `flags` */
} Request;

enum {
    FLAT = 1 << VIEW_FLAT,
    TREE = 1 << VIEW_TREE,
    SCOPES = 1 << VIEW_SCOPES,
    FOLDED = 1 << VIEW_FOLDED,
    FLAME = 1 << VIEW_FLAME,
    HTML = 1 << VIEW_HTML,
    TABLES = FLAT | TREE | SCOPES,
    EVERY_VIEW = TABLES | FOLDED | FLAME | HTML,
};

typedef enum {
    FLAG_VIEW,
    FLAG_OUTPUT,
    FLAG_FORMAT,
    FLAG_SORT,
    FLAG_ORDER,
    FLAG_PER_THREAD,
    FLAG_INLINE,
    FLAG_NO_INLINE,
    FLAG_PERCENT_LIMIT,
    FLAG_FOCUS,
    FLAG_HIDE,
    FLAG_BASE,
    FLAG_RENAME,
    FLAG_EVENT,
    FLAG_TITLE,
    FLAG_SOURCE_DIR,
    FLAG_SOURCE_MAP,
    FLAG_NO_SOURCE,
    FLAG_FULL_NAMES,
    FLAG_HELP,
    FLAG_COUNT
} Flag;

static const struct {
    const char *name;
    int argument;
    unsigned views; /* those it means something for */
} flags[FLAG_COUNT] = {
    [FLAG_VIEW] = {"view", required_argument, EVERY_VIEW},
    [FLAG_OUTPUT] = {"output", required_argument, EVERY_VIEW},
    [FLAG_FORMAT] = {"format", required_argument, TABLES},
    [FLAG_SORT] = {"sort", required_argument, FLAT | TREE},
    [FLAG_ORDER] = {"order", required_argument, TREE},
    [FLAG_PER_THREAD] = {"per-thread", no_argument, EVERY_VIEW},
    [FLAG_INLINE] = {"inline", no_argument, EVERY_VIEW},
    [FLAG_NO_INLINE] = {"no-inline", no_argument, EVERY_VIEW},
    [FLAG_PERCENT_LIMIT] = {"percent-limit", required_argument, EVERY_VIEW & ~HTML},
    [FLAG_FOCUS] = {"focus", required_argument, EVERY_VIEW},
    [FLAG_HIDE] = {"hide", required_argument, EVERY_VIEW},
    [FLAG_BASE] = {"base", required_argument, FOLDED | FLAME | HTML},
    [FLAG_RENAME] = {"rename", required_argument, FOLDED | FLAME | HTML},
    [FLAG_EVENT] = {"event", required_argument, EVERY_VIEW},
    [FLAG_TITLE] = {"title", required_argument, EVERY_VIEW & ~FOLDED},
    [FLAG_SOURCE_DIR] = {"source-dir", required_argument, HTML},
    [FLAG_SOURCE_MAP] = {"source-map", required_argument, HTML},
    [FLAG_NO_SOURCE] = {"no-source", no_argument, HTML},
    [FLAG_FULL_NAMES] = {"full-names", no_argument, EVERY_VIEW},
    [FLAG_HELP] = {"help", no_argument, EVERY_VIEW},
};

/* In the order of their enums. */
static const char *const view_names[] = {"flat", "tree", "scopes", "folded", "flame", "html", NULL};
static const char *const format_names[] = {"text", "markdown", "html", "tsv", "json", NULL};
static const char *const key_names[] = {"comm", "dso", "symbol", "file", "line", NULL};
static const char *const rank_names[] = {"children", "self", NULL};
static const char *const order_names[] = {"caller", "callee", NULL};

static bool choose(Flag flag, const char *const *names, const char *word, unsigned *choice,
                   Error *error)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(names[*choice], word) == 0)
            return true;
    const StrVec known = {.items = (char **)names, .count = *choice};
    char *const list = strvec_join(&known, ", ");
    error_set(error, "--%s takes %s; not '%s'", flags[flag].name, list, word);
    free(list);
    return false;
}

static void add_sort_key(ReportOptions *options, SortKey key)
{
    for (size_t i = 0; i < options->sort_count; i++)
        if (options->sort[i] == key)
            return;
    options->sort[options->sort_count++] = key;
}

static bool parse_sort(ReportOptions *options, char *list, Error *error)
{
    if (options->view == VIEW_TREE) {
        unsigned rank;
        const bool known = choose(FLAG_SORT, rank_names, list, &rank, error);
        options->by_self = rank == 1;
        return known;
    }
    for (const char *word; (word = strsep(&list, ","));) {
        unsigned key;
        if (!choose(FLAG_SORT, key_names, strcmp(word, "sym") ? word : "symbol", &key, error))
            return false;
        add_sort_key(options, key);
    }
    return true;
}

/* Both halves get a final slash, so that /src does not match /src2. */
static bool add_source_map(ReportOptions *options, const char *map, Error *error)
{
    int old = (int)strcspn(map, "=");
    if (old == 0 || !map[old])
        return error_set(error, "--source-map takes OLD=NEW, two folders; not '%s'", map);
    const char *const folder = map + old + 1;
    if (map[old - 1] == '/')
        old--;
    strvec_add(&options->source_maps, "%.*s/=%s/", old, map, folder);
    return file_is_folder(folder) || error_set(error, "--source-map: '%s' is no folder", folder);
}

static bool apply_flag(Request *request, Flag flag, char *value, Error *error)
{
    ReportOptions *const options = &request->options;
    request->given |= 1U << flag;
    switch (flag) {
    case FLAG_VIEW:
        return choose(flag, view_names, value, &options->view, error);
    case FLAG_FORMAT:
        return choose(flag, format_names, value, &options->format, error);
    case FLAG_ORDER:
        return choose(flag, order_names, value, &options->order, error);
    case FLAG_SORT:
        request->sort = value;
        return true;
    case FLAG_PERCENT_LIMIT:
        return parse_share(&options->percent_limit, value, error) ||
               error_prefix(error, "--percent-limit");
    case FLAG_RENAME:
        return renames_add(&options->renames, value, error);
    case FLAG_FOCUS:
        strvec_add_once(&options->filter.focus, value);
        return true;
    case FLAG_HIDE:
        strvec_add_once(&options->filter.hide, value);
        return true;
    case FLAG_SOURCE_DIR:
        strvec_add(&options->source_folders, "%s/", value);
        return file_is_folder(value) || error_set(error, "--source-dir: %s is no folder", value);
    case FLAG_SOURCE_MAP:
        return add_source_map(options, value, error);
    case FLAG_BASE:
        strvec_add(&request->bases, "%s", value);
        return true;
    case FLAG_OUTPUT:
        request->output = cli_output_path(value);
        return true;
    case FLAG_INLINE:
    case FLAG_NO_INLINE:
        options->inlined_frames = flag == FLAG_INLINE;
        return true;
    case FLAG_EVENT:
        options->event = value;
        return true;
    case FLAG_TITLE:
        options->title = value;
        return true;
    default:
        return true;
    }
}

static bool was_given(const Request *request, Flag flag)
{
    return request->given & 1U << flag;
}

/* The one of `names` that the output's ending implies, or `fallback`. */
static unsigned implied(const Request *request, const char *const *names, unsigned fallback)
{
    for (unsigned choice = 0; names[choice]; choice++)
        if (strcmp(names[choice], cli_implied_format(request->output)) == 0)
            return choice;
    return fallback;
}

/* Fills in the defaults that depend on the view, and refuses what the view would ignore. */
static bool finish_options(Request *request, Error *error)
{
    ReportOptions *const options = &request->options;
    if (!was_given(request, FLAG_VIEW))
        options->view = implied(request, view_names, VIEW_FLAT);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (was_given(request, flag) && !(flags[flag].views & 1U << options->view))
            return error_set(error, "--%s does not apply to --view=%s%s", flags[flag].name,
                             view_names[options->view],
                             flag == FLAG_BASE ? "; `irgrind diff` compares in a table" : "");
    if (was_given(request, FLAG_RENAME) && !was_given(request, FLAG_BASE))
        return error_set(error, "--rename needs --base");
    if (options->inlined_frames && was_given(request, FLAG_BASE))
        return error_set(error, "--inline does not apply with --base");

    options->per_thread = was_given(request, FLAG_PER_THREAD);
    options->omit_source = was_given(request, FLAG_NO_SOURCE);
    if (!was_given(request, FLAG_NO_INLINE) && !was_given(request, FLAG_BASE))
        options->inlined_frames |= options->view != VIEW_FLAT && options->view != VIEW_SCOPES;
    if (!was_given(request, FLAG_FORMAT) && (TABLES & 1U << options->view))
        options->format =
            implied(request, format_names, options->view == VIEW_SCOPES ? FORMAT_TSV : FORMAT_TEXT);
    if (!was_given(request, FLAG_PERCENT_LIMIT) && options->view == VIEW_TREE)
        options->percent_limit = 0.5;
    if (request->sort && !parse_sort(options, request->sort, error))
        return false;
    if (!request->sort)
        for (SortKey key = SORT_COMM; key <= SORT_SYMBOL; key++)
            add_sort_key(options, key);
    if (options->per_thread)
        add_sort_key(options, SORT_COMM);
    return true;
}

static Status parse(Request *request, int argc, char **argv)
{
    enum { FIRST_CODE = 256 };
    struct option known[FLAG_COUNT + 1] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        known[i] = (struct option){flags[i].name, flags[i].argument, NULL, FIRST_CODE + i};

    Error error;
    for (int code; (code = getopt_long(argc, argv, ":o:h", known, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return cli_bad_option(&report_command, code, argv);
        const Flag flag = code == 'o'   ? FLAG_OUTPUT
                          : code == 'h' ? FLAG_HELP
                                        : (Flag)(code - FIRST_CODE);
        if (!apply_flag(request, flag, optarg, &error))
            return cli_misuse(&report_command, "%s", error.message);
    }
    if (was_given(request, FLAG_HELP))
        return STATUS_OK;
    if (optind == argc)
        return cli_misuse(&report_command, "no profile to report on");
    return finish_options(request, &error) ? STATUS_OK
                                           : cli_misuse(&report_command, "%s", error.message);
}

static bool read_profiles(Profile *profile, char *const *paths, size_t count, Error *error)
{
    const ReadOptions options = cli_read_options();
    for (size_t i = 0; i < count; i++)
        if (!profile_read(profile, paths[i], &options, error))
            return false;
    return true;
}

static bool check_not_input(const char *output, char *const *paths, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (file_is_same(output, paths[i]))
            return error_set(error, "the report would replace the profile %s", paths[i]);
    return true;
}

static bool open_output(Output *output, const Request *request, char *const *paths, size_t count,
                        Error *error)
{
    return check_not_input(request->output, paths, count, error) &&
           check_not_input(request->output, request->bases.items, request->bases.count, error) &&
           output_open(output, request->output, error);
}

static bool write_report(Request *request, Profile *profile, const Profile *base, FILE *out,
                         Error *error)
{
    request->options.terminal = cli_terminal(out, was_given(request, FLAG_FULL_NAMES));
    Report report;
    if (!report_prepare(&report, profile, base, &request->options, error))
        return false;
    for (size_t i = 0; !report_states_caveats(&report) && i < report.caveats.count; i++)
        cli_say("%s", report.caveats.items[i]);
    report_write(&report, out);
    report_free(&report);
    return true;
}

static Status report_on(Request *request, char *const *paths, size_t count)
{
    Error error;
    Output output = {0};
    if (request->output && !open_output(&output, request, paths, count, &error))
        return cli_fail(&error);
    Profile *const profile = profile_new(report_needs(&request->options));
    Profile *const base = request->bases.count ? profile_new(KEEP_STACKS) : NULL;
    const bool done =
        read_profiles(profile, paths, count, &error) &&
        read_profiles(base, request->bases.items, request->bases.count, &error) &&
        write_report(request, profile, base, request->output ? output.stream : stdout, &error) &&
        (!request->output || output_commit(&output, &error));
    output_discard(&output);
    profile_free(base);
    profile_free(profile);
    return done ? STATUS_OK : cli_fail(&error);
}

static Status run(int argc, char **argv)
{
    Request request = {0};
    Status status = parse(&request, argc, argv);
    if (status == STATUS_OK)
        status = was_given(&request, FLAG_HELP)
                     ? cli_help(&report_command)
                     : report_on(&request, argv + optind, (size_t)(argc - optind));
    strvec_free(&request.bases);
    strvec_free(&request.options.filter.focus);
    strvec_free(&request.options.filter.hide);
    strvec_free(&request.options.source_folders);
    strvec_free(&request.options.source_maps);
    renames_free(&request.options.renames);
    return status;
}

const Command report_command = {
    .name = "report",
    .summary = "show profiles as a table, a call tree, a flame graph or a page",
    .help =
        "Usage: irgrind report [--view=VIEW] [OPTIONS] PROFILE...\n"
        "\n"
        "Merges the profiles and shows where their instructions went. Stacks are exact for\n"
        "profiles recorded with --record=stacks, and a labelled estimate for callgrind's.\n"
        "\n"
        "Views:\n"
        "  flat    self costs by thread, object and symbol, as `perf report --stdio`\n"
        "  tree    inclusive and self costs, with call chains under each row\n"
        "  scopes  a row per stack of named scopes, or of functions if there are none\n"
        "  folded  `a;b;c N` lines, for flamegraph.pl, inferno and speedscope\n"
        "  flame   a self-contained SVG with zoom and search\n"
        "  html    one self-contained page: flame graph, functions, calls and source\n"
        "\n"
        "Options:\n"
        "  --view=VIEW           default: flat, or what -o's .svg, .html or .folded implies\n"
        "  -o, --output=FILE     write there instead of to standard output\n"
        "  --format=FORMAT       for tables: text, tsv (default for scopes), markdown, json\n"
        "  --sort=KEYS           flat: some of comm,dso,symbol,file,line; default: the first 3\n"
        "                        tree: children (default) or self\n"
        "  --order=ORDER         tree: chains lead down from a caller (default), up from a callee\n"
        "  --per-thread          keep each thread of each process apart\n"
        "  --inline              show inlined functions as frames; default except in flat, scopes\n"
        "  --no-inline           count them toward the function that holds them\n"
        "  --percent-limit=N     sum up what is below N%; default: 0.5 for tree, else 0\n"
        "  --focus=GLOB          keep only stacks with a matching function; repeatable\n"
        "  --hide=GLOB           give matching functions' cost to their callers; repeatable\n"
        "  --base=PROFILE        folded, flame, html: show the change from this; repeatable\n"
        "  --rename=REGEX=TEXT   rewrite names before pairing them with the base's\n"
        "  --event=NAME          what to count; default: Ir, or else the profile's first event\n"
        "  --title=TEXT          the heading; default: the profiled command\n"
        "  --source-dir=DIR      html: also look here for source files; repeatable\n"
        "  --source-map=OLD=NEW  html: read what was built in folder OLD from NEW; repeatable\n"
        "  --no-source           html: put no source text in the page\n"
        "  --full-names          do not shorten names to fit\n"
        "  -h, --help            show this help\n"
        "\n"
        "Examples:\n"
        "  irgrind report --sort=dso callgrind.out.1234\n"
        "  irgrind report --view=tree --sort=self --order=callee callgrind.out.*\n"
        "  irgrind report --base=before.out -o change.svg after.out\n"
        "  irgrind report --hide='std::*' -o profile.html callgrind.out.1234\n",
    .run = run,
};
