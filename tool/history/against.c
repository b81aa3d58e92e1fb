#include "history/against.h"

#include "base/file.h"
#include "history/changed_inputs.h"
#include "history/leftovers.h"
#include "history/products.h"
#include "history/revision_cache.h"
#include "history/side_notes.h"
#include "results/store.h"

#include <stdlib.h>
#include <string.h>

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

static bool measure_base(Against *against, const Conditions *run, Error *error)
{
    Revision *const base = &against->sides[SIDE_BASE];
    const Revision *const candidate = &against->sides[SIDE_CANDIDATE];
    if (revision_cache_load(base, candidate, run))
        return true;
    StrVec left = products_left_by_benchmarks(&candidate->review);
    const bool ok =
        revision_measure(base, &against->workspace, candidate, &against->changed, error) &&
        products_check_own(&base->review, base->title, &candidate->review, candidate->title, &left,
                           error) &&
        leftovers_check(&candidate->review, &base->review, base->title, error);
    strvec_free(&left);
    if (ok)
        revision_cache_store(base, run);
    return ok;
}

/* A clean candidate is cached too, as the base of changes to come. */
static bool measure_candidate(Against *against, Conditions *run, Error *error)
{
    Revision *const candidate = &against->sides[SIDE_CANDIDATE];
    if (!revision_measure(candidate, &against->workspace, &against->sides[SIDE_BASE],
                          &against->changed, error))
        return false;
    free(run->items);
    *run = conditions_of_run(&candidate->review, &candidate->results);
    const char *const head = candidate->results.run.commit;
    if (head && strcmp(head, against->commit) != 0)
        revision_cache_store(candidate, run);
    return true;
}

/* That a file outside the tree is a product shows only once the base has made it. If the candidate
 * took it as it was, as a run that was killed may leave it, it is measured again: the file is out
 * of date by now. */
static bool redo_stale_candidate(Against *against, Conditions *run, Error *error)
{
    const Review *const base = &against->sides[SIDE_BASE].review;
    const Review *const candidate = &against->sides[SIDE_CANDIDATE].review;
    const char *stale = products_find_borrowed(candidate, base, false);
    if (!stale)
        return true;
    workspace_announce(&against->workspace,
                       "the working tree used %s as an earlier build left it; trying again", stale);
    if (!measure_candidate(against, run, error))
        return false;
    stale = products_find_borrowed(candidate, base, true);
    return !stale ||
           error_set(
               error,
               "the working tree ran %s, which only the base's build made; have `build` make it",
               stale);
}

static bool measure_sides(Against *against, const char *ref, Error *error)
{
    Workspace *const workspace = &against->workspace;
    Revision *const base = &against->sides[SIDE_BASE];
    Revision *const candidate = &against->sides[SIDE_CANDIDATE];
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
    Conditions run = {0};
    const bool ok = measure_candidate(against, &run, error) && measure_base(against, &run, error) &&
                    redo_stale_candidate(against, &run, error) &&
                    changed_inputs_mark(base, candidate, error);
    free(run.items);
    return ok;
}

/* The sides may differ by other people's commits too, in either direction. */
static void note_other_commits(Against *against, const char *ref)
{
    const Checkout *const checkout = &against->workspace.checkout;
    StrVec counterparts = git_counterparts(checkout, ref);
    unsigned long behind = 0;
    VEC_EACH (other, &counterparts) {
        char *const range = mem_printf("%s...", *other);
        Error unrelated;
        char *const fork = behind ? NULL : git_resolve(checkout, range, &unrelated);
        if (fork && (behind = git_count_lacking(checkout, against->commit, fork)))
            strvec_add(&against->notes,
                       "%s lacks %lu of the commits that HEAD has from %s, so their effect counts "
                       "as the change's and may hide it. Update the branch, or name that one.",
                       against->title, behind, *other);
        free(fork);
        free(range);
    }
    strvec_free(&counterparts);
    const unsigned long ahead = git_count_lacking(checkout, "HEAD", against->commit);
    if (ahead)
        strvec_add(&against->notes,
                   "HEAD lacks %lu of the commits of %s. If they made it slower, that may hide the "
                   "change; `%s...` is where the two parted.",
                   ahead, against->title, ref);
    const unsigned long unmerged = ahead ? 0 : git_count_unmerged(checkout, against->commit);
    if (unmerged)
        strvec_add(&against->notes,
                   "%s includes %lu of the commits that are yet to be merged. Both sides have "
                   "them, so their effect is not measured.",
                   against->title, unmerged);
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
    if (!measure_sides(against, ref, error)) {
        file_check_temporary_space(error); /* the true cause, whatever failed */
        Error ignored;
        if (keep && against->sides[SIDE_CANDIDATE].results.benchmarks.count)
            keep_results(against, SIDE_CANDIDATE, &ignored);
        return false;
    }
    against->notes =
        side_notes(&against->sides[SIDE_BASE], &against->sides[SIDE_CANDIDATE], &against->changed);
    note_other_commits(against, ref);
    return !keep || (keep_results(against, SIDE_BASE, error) &&
                     keep_results(against, SIDE_CANDIDATE, error));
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
