#include "gate/likeness_notes.h"

#include "gate/check.h"
#include "os/git.h"

#include <string.h>

/* ---- Of one benchmark ---- */

static void note_data(Finding *finding)
{
    const ProjectData *const before = &finding->results[SIDE_BASE]->data;
    const ProjectData *const after = &finding->results[SIDE_CANDIDATE]->data;
    const char *const example = before->largest ? before->largest : after->largest;
    strvec_add(&finding->notes,
               "It read other data from the project, such as %s: %s bytes, and %s in the base. If "
               "that is its input, the sides did different work.",
               example ? example : "none", count_text(after->bytes).text,
               count_text(before->bytes).text);
}

/* Whatever made a benchmark do fewer rounds, it shows in the calls of a function that does one. */
static void note_fewer_calls(Finding *finding)
{
    const double clearly = 1.05, least_share = 0.1;
    const double total = (double)result_instructions(finding->results[SIDE_CANDIDATE]);
    VEC_EACH (row, &finding->functions) {
        const double calls[] = {(double)row->calls[SIDE_BASE], (double)row->calls[SIDE_CANDIDATE]};
        if (calls[1] < 1 || calls[1] * clearly > calls[0] || row->cost[SIDE_BASE] <= 0 ||
            (double)row->cost[SIDE_CANDIDATE] < least_share * total)
            continue;
        const double rise = (double)row->cost[SIDE_CANDIDATE] / calls[1] /
                            ((double)row->cost[SIDE_BASE] / calls[0]);
        if (rise < clearly)
            continue;
        strvec_add(
            &finding->notes,
            "A call of %s costs %.0f%% more, but there are fewer. If the benchmark does less "
            "work than before, that hides a regression.",
            row->function->name, (rise - 1) * 100);
        return;
    }
}

/* These may be right, but are also what a benchmark looks like that no longer shows its work. */
static void note_large_changes(Finding *finding)
{
    const Cost before = result_instructions(finding->results[SIDE_BASE]);
    const Cost after = result_instructions(finding->results[SIDE_CANDIDATE]);
    if (finding->outcome == OUTCOME_IMPROVED && after < before / 2 && !finding->likeness.warning)
        strvec_add(&finding->notes, "It does less than half of what it did. Check that it still "
                                    "does its work, and that all of that is counted.");
    const Cost set_aside = finding->seeds.delta.median - finding->judged.delta.median;
    if (finding->outcome >= OUTCOME_IMPROVED && after > before && set_aside > before / 20)
        strvec_add(&finding->notes,
                   "It has %.0f%% more instructions that steady sets aside as the C library's or "
                   "the allocator's. To judge them, set `steady: no`.",
                   100 * (double)set_aside / (double)before);
}

static void note_uncounted_children(StrVec *notes, const Result *result)
{
    const json_t *const options = json_object_get(result->definition, "options");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *const option = json_string_value(json_array_get(options, i));
        if (option && (starts_with(option, "--trace-children-skip") ||
                       strcmp(option, "--trace-children=no") == 0))
            strvec_add(notes, "The programs that %s leaves out are not measured.", option);
    }
}

void likeness_add_notes(Finding *finding)
{
    const Likeness *const likeness = &finding->likeness;
    const int64_t original = finding->results[SIDE_BASE]->original.instructions;
    if (finding->outcome == OUTCOME_IMPROVED)
        note_fewer_calls(finding);
    note_large_changes(finding);
    if (likeness->counted_alike)
        strvec_add(&finding->notes,
                   "Its definition changed, so the base was counted by the candidate's. By its "
                   "own, it %s%s:\n%s",
                   original ? "counts " : "fails", original ? count_text(original).text : "",
                   likeness->differences);
    else if (likeness->differences)
        strvec_add(&finding->notes, "Its definition changed:\n%s", likeness->differences);
    for (Side side = 0; side < SIDES; side++)
        if (finding->results[side]->reported &&
            (likeness->sources_differ || side == SIDE_CANDIDATE))
            strvec_add(&finding->notes, "The %s's count is " REPORTED_REMARK ".", side_name(side));
    if (likeness->files_differ)
        strvec_add(&finding->notes, "A file that its command names has changed, and with it "
                                    "perhaps the work that it is given.");
    if (likeness->data_differs)
        note_data(finding);
    if (likeness->other_files)
        strvec_add(&finding->notes, "What it loaded from outside the project differs:\n%s",
                   likeness->other_files);
    if (likeness->new_failure)
        strvec_add(&finding->notes, "Only in the candidate, %s.", likeness->new_failure);
    if (likeness->old_failure)
        strvec_add(&finding->notes, "On both sides, %s. Check that it does its work.",
                   likeness->old_failure);
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    VEC_EACH (doubt, &candidate->doubts)
        strvec_add(&finding->notes, "The candidate %s.%s", *doubt,
                   candidate->parent ? "" : " Check that it does its work, as `expect` would.");
    if (!candidate->parent)
        note_uncounted_children(&finding->notes, candidate);
}

/* ---- Of two stored runs ---- */

static bool texts_differ(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) != 0 : one != other;
}

static const char *doubt_sources(const Results *base, const Results *candidate)
{
    if (!base->run.commit || !candidate->run.commit)
        return NULL;
    if (texts_differ(base->run.commit, candidate->run.commit) ||
        texts_differ(base->run.changes, candidate->run.changes))
        return "The sources differ, but no count does. If the change is to code that the "
               "selected benchmarks run, an old build, installed copy or submodule was counted; "
               "--against checks for those.";
    return "Both sides are of the same commit and tracked files, so no change was measured.";
}

static StrVec passed_on_variables(const Results *results)
{
    StrVec names = {0};
    VEC_EACH (result, &results->benchmarks) {
        const json_t *const variables = json_object_get(result->definition, "env");
        for (size_t i = 0; i < json_array_size(variables); i++) {
            const char *const variable = json_string_value(json_array_get(variables, i));
            if (variable && !strchr(variable, '='))
                strvec_add_once(&names, variable);
        }
    }
    return names;
}

static bool is_later(const Provenance *run, const Provenance *other)
{
    if (!run->commit || !other->commit || other->modified)
        return false;
    return strcmp(run->commit, other->commit) == 0 ? run->modified
                                                   : git_descends(".", run->commit, other->commit);
}

static bool is_known(const char *commit)
{
    return git_descends(".", commit, commit);
}

static bool is_of(const Provenance *run, const GitHead *head)
{
    return !texts_differ(run->commit, head->commit) && !texts_differ(run->changes, head->changes);
}

/* A checkout that is at the base was perhaps measured last. */
static void note_stale(StrVec *notes, const Provenance *base, const Provenance *candidate)
{
    const char *const commit = candidate->commit;
    if (!commit || !is_known(commit))
        return;
    GitHead head = git_head(".");
    const bool has_moved_on =
        texts_differ(commit, head.commit) && git_descends(".", "HEAD", commit);
    if (has_moved_on && !candidate->modified)
        strvec_add(notes,
                   "The candidate is of %.12s. This checkout's later commits are not measured.",
                   commit);
    else if (!is_of(candidate, &head) && !is_of(base, &head))
        strvec_add(notes, "The candidate is of %.12s%s, which is not what this checkout holds now.",
                   commit, candidate->modified ? " with changes" : "");
    git_head_free(&head);
}

/* A cache of results may hold those of any branch. */
static void note_odd_base(StrVec *notes, const Provenance *base, const Provenance *candidate)
{
    static const char *const trunks[] = {"origin/HEAD", "origin/main", "origin/master", "main",
                                         "master"};
    if (!base->commit || !candidate->commit)
        return;
    if (base->changes && texts_differ(base->changes, candidate->changes))
        strvec_add(notes, "The base was counted with uncommitted changes, which may include a part "
                          "of the candidate's.");
    if (strcmp(base->commit, candidate->commit) == 0 || !is_known(base->commit))
        return;
    bool has_trunk = false, is_on_trunk = false;
    for (size_t i = 0; i < COUNT_OF(trunks) && !is_on_trunk; i++) {
        is_on_trunk = git_descends(".", trunks[i], base->commit);
        has_trunk |= is_on_trunk || is_known(trunks[i]);
    }
    if (has_trunk && !is_on_trunk)
        strvec_add(notes, "The base is of %.12s, which is not on the main branch.", base->commit);
    else if (is_known(candidate->commit) && !git_descends(".", candidate->commit, base->commit) &&
             !git_descends(".", base->commit, candidate->commit))
        strvec_add(notes,
                   "The base is of %.12s, which the candidate does not come of. Its own commits "
                   "may hide the change.",
                   base->commit);
}

StrVec likeness_of_stored(const Results *base, const Results *candidate)
{
    StrVec notes = {0};
    note_stale(&notes, &base->run, &candidate->run);
    note_odd_base(&notes, &base->run, &candidate->run);
    if (base->run.stale)
        strvec_add(&notes, "The base may be of an old build: %s.", base->run.stale);
    if (candidate->run.stale)
        strvec_add(&notes, "The candidate may be of an old build: %s.", candidate->run.stale);
    if (results_count_alike(base, candidate)) {
        const char *const doubt = doubt_sources(base, candidate);
        if (doubt)
            strvec_add(&notes, "%s", doubt);
        return notes;
    }
    if (is_later(&base->run, &candidate->run))
        strvec_add(&notes, "The base is of later sources than the candidate. If the two were "
                           "swapped, a regression shows as an improvement: name the base first.");
    StrVec names = passed_on_variables(candidate);
    char *const list = strvec_join_and_free(&names, ", ");
    if (*list)
        strvec_add(&notes,
                   "Results do not hold the values of variables that are passed on. Check that "
                   "both runs had the same %s.",
                   list);
    free(list);
    return notes;
}
