#include "report/report.h"

#include "base/number.h"
#include "diff/calltree_diff.h"
#include "profile/calltree_build.h"
#include "report/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool report_sorts_by(const ReportOptions *options, SortKey key)
{
    for (size_t i = 0; options->view == VIEW_FLAT && i < options->sort_count; i++)
        if (options->sort[i] == key)
            return true;
    return false;
}

unsigned report_needs(const ReportOptions *options)
{
    if (options->view == VIEW_HTML)
        return KEEP_ALL & ~KEEP_ADDRESSES;
    return KEEP_STACKS | (options->event ? KEEP_METRICS : 0) |
           (report_sorts_by(options, SORT_LINE) ? KEEP_LINES : 0) |
           (options->inlined_frames ? KEEP_BLOCKS : 0);
}

static bool make_stacks(CallTree *tree, const Profile *profile, const ReportOptions *options,
                        Error *error)
{
    const View view = options->view;
    const bool names_threads = view == VIEW_FLAT || view == VIEW_TREE;
    const StackOptions wanted = {
        .event = options->event,
        .threads = options->per_thread ? THREADS_APART
                   : names_threads     ? THREADS_BY_NAME
                                       : THREADS_MERGED,
        .self_only = view == VIEW_FLAT &&
                     (filter_is_empty(&options->filter) || report_sorts_by(options, SORT_LINE)),
    };
    const uint32_t event = profile_find_event(profile, options->event ? options->event : "Ir");
    if (view == VIEW_SCOPES && profile->scopes.nodes.count > 0 && event != NO_ID &&
        event_is_in_blocks(&profile->events.items[event]))
        return calltree_of_scopes(tree, profile, wanted, error);
    if (view == VIEW_TREE && profile_call_detail(profile) == CALLS_NONE)
        return error_set(error,
                         "%s records no calls, so it has no tree; use --view=flat, or record with "
                         "--record=stacks",
                         profile->parts.items[0].path);
    return calltree_of_calls(tree, profile, wanted, error);
}

static bool compare_with_base(Report *report, const Profile *base, Error *error)
{
    ReportOptions options = *report->options;
    options.event = report->profile->events.items[report->event].name;
    CallTree before = {0};
    if (!make_stacks(&before, base, &options, error))
        return false;
    CallTree after = report->tree;
    const bool comparable = (before.detail == CALLS_NONE) == (after.detail == CALLS_NONE);
    report->tree = calltree_diff(&before, &after, &options.renames);
    calltree_free(&before);
    calltree_free(&after);
    return comparable || error_set(error, "only one of the two profiles records calls, so their "
                                          "stacks cannot be compared; use `irgrind diff`");
}

static bool apply_filter(Report *report, Error *error)
{
    const Filter *const filter = &report->options->filter;
    size_t next = 0;
    for (const char *glob; (glob = filter_next_unmatched(filter, &report->tree, &next));)
        strvec_add(&report->caveats, "Nothing is named '%s'.", glob);
    /* Lines belong to no stack: the flat view filters those itself. */
    if (filter_is_empty(filter) || report_sorts_by(report->options, SORT_LINE))
        return true;

    CallTree whole = report->tree;
    report->tree = calltree_filter(&whole, filter);
    const uint64_t total = (uint64_t)whole.nodes.items[TREE_ROOT].total;
    const uint64_t kept = (uint64_t)report->tree.nodes.items[TREE_ROOT].total;
    calltree_free(&whole);
    if (filter->focus.count == 0)
        return true;
    if (report->tree.nodes.count == 1)
        return error_set(error, "--focus leaves nothing; a glob must match a whole name, as "
                                "'*parse*' does");
    strvec_add(&report->caveats, "--focus keeps %s of %s %s (%s).", number_count(kept).text,
               number_count(total).text, report->tree.unit,
               number_percent(number_share(kept, total)).text);
    return true;
}

/* Lines are recorded for all threads together. */
static bool check_lines_by_thread(const Report *report, Error *error)
{
    const CallTree *const tree = &report->tree;
    if (!report_sorts_by(report->options, SORT_LINE) ||
        !report_sorts_by(report->options, SORT_COMM) || tree->nodes.count == 1 ||
        tree->nodes.items[1].end == tree->nodes.count)
        return true;
    return error_set(error, "lines are not recorded per thread, and this profile has several; "
                            "sort by line without comm and --per-thread");
}

/* A function that releases what it allocates adds up to no less than zero, but its lines may. */
static bool check_line_costs(const Report *report, Error *error)
{
    const Profile *const profile = report->profile;
    const bool by_line = report_sorts_by(report->options, SORT_LINE);
    for (size_t i = 0; by_line && i < profile->positions.count; i++)
        if (cost_row(&profile->position_costs, i)[report->event] < 0)
            return error_set(
                error,
                "event %s has negative costs on some lines, which have no share of a whole; "
                "`irgrind annotate` can show them",
                report->tree.unit);
    return true;
}

static void add_profile_caveats(StrVec *caveats, const Profile *profile, const char *prefix)
{
    VEC_EACH (note, &profile->notes) {
        if (note->kind == NOTE_WARNING)
            strvec_add(caveats, "%sWarning: %s", prefix, note->text);
        else if (note->kind == NOTE_UNPINNED)
            strvec_add(caveats, "%sNot pinned: %s", prefix, note->text);
        else if (profile_pattern_missed(profile, note))
            strvec_add(caveats, "%sWhile recording, nothing matched '%s'.", prefix, note->text);
    }
}

/* Whether enough runs under inlined frames for the view to show one. */
static bool shows_inlined_frames(const Report *report)
{
    const CallTree *const tree = &report->tree;
    Cost cost = 0;
    for (uint32_t i = 0; i < tree->nodes.count;) {
        const bool inlined = calltree_frame_at(tree, i)->kind == FRAME_INLINED;
        cost += inlined ? tree->nodes.items[i].total : 0;
        i = inlined ? tree->nodes.items[i].end : i + 1;
    }
    return cost > 0 && cost >= report->least;
}

static void add_caveats(Report *report, const Profile *base)
{
    if (report->tree.detail == CALLS_EDGES)
        strvec_add(&report->caveats, "Stacks are an estimate, made from caller-callee pairs; "
                                     "--record=stacks records exact ones.");
    const ReportOptions *const options = report->options;
    if (report->tree.lacks_callers && (options->view != VIEW_FLAT || options->filter.focus.count))
        strvec_add(&report->caveats,
                   "Stacks leave out some callers: an older irgrind recorded them, or they passed "
                   "--max-contexts. Graphs, chains, filters and costs per thread give those "
                   "functions too little; other inclusive costs come from the calls.");
    if (report->tree.detail == CALLS_NONE && report->options->view != VIEW_FLAT)
        strvec_add(&report->caveats, "No calls were recorded, so each function stands alone with "
                                     "its self cost; --record=stacks records them.");
    /* The page has this among its figures. */
    if (report->inlined == INLINED_ESTIMATED && report->options->view != VIEW_HTML)
        strvec_add(&report->caveats,
                   "Inlined frames are partly an estimate; --no-inline leaves them out.");
    add_profile_caveats(&report->caveats, report->profile, "");
    if (base)
        add_profile_caveats(&report->caveats, base, "In the base: ");
}

static char *make_title(const Profile *profile)
{
    const Part *const first = &profile->parts.items[0];
    const char *const command = first->command + strspn(first->command, " ");
    VEC_EACH (part, &profile->parts)
        if (part->command != first->command)
            return mem_printf("%s and others", *command ? command : first->path);
    return mem_strdup(*command ? command : first->path);
}

static char *make_base_title(const Profile *base)
{
    const char *const path = base->parts.items[0].path;
    char *const title = make_title(base);
    if (starts_with(title, path))
        return title;
    char *const both = mem_printf("%s (%s)", path, title);
    free(title);
    return both;
}

bool report_prepare(Report *report, Profile *profile, const Profile *base,
                    const ReportOptions *options, Error *error)
{
    *report = (Report){.options = options, .profile = profile};
    const bool counts_ir = !options->event || strcmp(options->event, "Ir") == 0;
    if (options->inlined_frames && counts_ir && profile_call_detail(profile) == CALLS_STACKS)
        report->inlined = profile_add_inlined_frames(profile);
    if (!make_stacks(&report->tree, profile, options, error))
        return false;
    report->event = profile_find_event(profile, report->tree.unit);
    if ((base && !compare_with_base(report, base, error)) || !apply_filter(report, error) ||
        !check_lines_by_thread(report, error) || !check_line_costs(report, error)) {
        report_free(report);
        return false;
    }
    report->total = report->tree.nodes.items[TREE_ROOT].total;
    report->least = (Cost)ceill((long double)report->total * options->percent_limit / 100);
    if (!shows_inlined_frames(report))
        report->inlined = INLINED_NONE;
    report->title = options->title ? mem_strdup(options->title) : make_title(profile);
    report->base_title = base ? make_base_title(base) : NULL;
    add_caveats(report, base);
    return true;
}

void report_free(Report *report)
{
    calltree_free(&report->tree);
    strvec_free(&report->caveats);
    free(report->title);
    free(report->base_title);
}

bool report_states_caveats(const Report *report)
{
    return report->options->view != VIEW_FOLDED && report->options->format != FORMAT_TSV;
}

void report_write(const Report *report, FILE *out)
{
    static void (*const writers[])(const Report *, FILE *) = {
        [VIEW_FLAT] = view_flat,     [VIEW_TREE] = view_tree,   [VIEW_SCOPES] = view_scopes,
        [VIEW_FOLDED] = view_folded, [VIEW_FLAME] = view_flame,
    };
    writers[report->options->view](report, out);
}
