#include "history/against.h"

#include "base/file.h"
#include "results/store.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PATHS_LISTED = 5 };

/* The copy will be gone, so its files are named as from the top of the checkout. */
static bool strip_copy_path(const char *tree, const char *profile, Error *error)
{
    size_t size;
    char *const text = file_read(profile, SIZE_MAX / 2, &size, error);
    if (!text)
        return false;
    char *const prefix = mem_printf("%s/", tree);
    char *out = text;
    const char *in = text;
    for (const char *found; (found = strstr(in, prefix)); in = found + strlen(prefix))
        out = (char *)memmove(out, in, (size_t)(found - in)) + (found - in);
    const size_t rest = size - (size_t)(in - text);
    memmove(out, in, rest);
    const bool ok = in == text || file_write(profile, text, (size_t)(out - text) + rest, error);
    free(prefix);
    free(text);
    return ok;
}

static bool keep_results(const Against *against, Side side, Error *error)
{
    const Revision *const revision = &against->sides[side];
    bool ok = true;
    VEC_EACH (result, &revision->results.benchmarks)
        ok = ok &&
             (!result->profile || strip_copy_path(against->workspace.tree, result->profile, error));
    return ok && store_copy(revision->output, against->options.outputs.items[side], error);
}

static void note_overlay(Against *against)
{
    const StrVec *const paths = &against->sides[SIDE_BASE].tree.overlaid;
    StrVec listed = {0};
    for (size_t i = 0; i < paths->count && i < MOST_PATHS_LISTED; i++)
        strvec_add(&listed, "%s", paths->items[i]);
    if (paths->count > listed.count)
        strvec_add(&listed, "and %zu more", paths->count - MOST_PATHS_LISTED);
    char *const list = strvec_join_and_free(&listed, ", ");
    if (paths->count)
        strvec_add(&against->notes,
                   "By `overlay`, the base too has the working tree's %s, so those changes are not "
                   "measured.",
                   list);
    free(list);
}

static bool uses_changed_file(const Against *against)
{
    const Review *const review = &against->sides[SIDE_CANDIDATE].review;
    bool used = false;
    VEC_EACH (relative, &against->changed) {
        char *const path = file_join(against->workspace.tree, *relative);
        used = used || file_uses_of(&review->all, path) || !tree_find(review->tree, *relative);
        free(path);
    }
    return used || review->unseen;
}

/* Whether a benchmark failed, and its error names no key or command that would help. */
static bool has_unexplained_error(const Results *results)
{
    VEC_EACH (result, &results->benchmarks)
        if (result->error && !memchr(result->error, '`', strcspn(result->error, "\n")))
            return true;
    return false;
}

static void add_notes(Against *against)
{
    const Revision *const base = &against->sides[SIDE_BASE], *const candidate =
                                                                 &against->sides[SIDE_CANDIDATE];
    const char *const before = base->suite.build, *const after = candidate->suite.build;
    const bool build_changed = strcmp(before ? before : "", after ? after : "") != 0;
    StrVec *const notes = &against->notes;
    strvec_extend(notes, &candidate->review.notes);
    note_overlay(against);
    if (build_changed)
        strvec_add(
            notes,
            "`build` changed, and each side was built by its own:\nbase:      %s\ncandidate: %s",
            before ? before : "none", after ? after : "none");
    if (has_unexplained_error(&candidate->results))
        strvec_add(notes, "--against runs in a copy without the files that git ignores. `build` "
                          "must make those that are needed, or `share` name them.");
    else if (has_unexplained_error(&base->results))
        strvec_add(notes,
                   "If the base lacks files of today's benchmarks, name them under `overlay`.");
    else if (against->changed.count && !build_changed &&
             !results_count_errors(&candidate->results) && !uses_changed_file(against))
        strvec_add(notes, "Neither the build nor a benchmark uses any of the files that changed.");
}

static bool measure_sides(Against *against, const char *ref, bool keeps, Error *error)
{
    Workspace *const workspace = &against->workspace;
    Revision *const base = &against->sides[SIDE_BASE], *const candidate =
                                                           &against->sides[SIDE_CANDIDATE];
    if (!workspace_open(workspace, &against->options, error) ||
        !(against->commit = git_resolve(&workspace->checkout, ref, error)))
        return false;
    against->title = mem_printf("%s (%.12s)", ref, against->commit);
    *base = (Revision){against->commit, .title = against->title};
    *candidate = (Revision){.title = "the working tree"};
    if (!revision_prepare(candidate, workspace, error) || !revision_prepare(base, workspace, error))
        return false;
    against->changed = tree_differences(&base->tree, &candidate->tree);
    /* The candidate goes first, as the likelier to fail, and the base is counted as it was. */
    return revision_measure_working_tree(candidate, workspace, &against->changed, base->commit,
                                         error) &&
           (!keeps || keep_results(against, SIDE_CANDIDATE, error)) &&
           revision_measure_commit(base, workspace, candidate, error) &&
           (!keeps || keep_results(against, SIDE_BASE, error));
}

bool against_measure(Against *against, const char *ref, const char *keep, WorkspaceOptions options,
                     Error *error)
{
    *against = (Against){.options = options};
    for (Side side = 0; keep && side < SIDES; side++)
        strvec_add(&against->options.outputs, "%s/%s", keep, side_name(side));
    VEC_EACH (folder, &against->options.outputs)
        if (!store_invalidate(*folder, error))
            return false;
    if (!measure_sides(against, ref, keep != NULL, error)) {
        file_check_temporary_space(error); /* the true cause, whatever failed */
        return false;
    }
    add_notes(against);
    return true;
}

void against_free(Against *against)
{
    for (Side side = 0; side < SIDES; side++)
        revision_free(&against->sides[side]);
    free(against->commit);
    free(against->title);
    strvec_free(&against->changed);
    strvec_free(&against->notes);
    workspace_close(&against->workspace);
    strvec_free(&against->options.outputs);
}
