#include "history/unmeasured.h"

#include "base/file.h"
#include "base/path.h"
#include "os/file_kinds.h"
#include "profile/sources.h"
#include "results/store.h"

void note_paths(StrVec *notes, const char *before, const StrVec *paths, const char *after)
{
    enum { MOST_LISTED = 5 };
    char *const list = strvec_list_some(paths, MOST_LISTED);
    if (paths->count)
        strvec_add(notes, "%s%s%s", before, list, after);
    free(list);
}

/* ---- Files that are not used ---- */

static bool is_suite_file(const Review *review, const char *relative)
{
    const Workspace *const workspace = review->workspace;
    return strcmp(relative, path_below(workspace->checkout.top, workspace->suite_path)) == 0;
}

/* A build may take committed sources from git itself, which then shows only in the counts. */
static bool builds_from_git(const Review *review)
{
    VEC_EACH (file, &review->built.list)
        if (file->use & USE_READ && strstr(file->path, "/objects/") && is_bookkeeping(file->path))
            return true;
    return false;
}

/* As when a generated or compiled file stands in for its source, or a fallback for an extension. */
static void note_unused_changes(StrVec *notes, const Review *candidate, bool may_be_all,
                                bool counts_are_same)
{
    StrVec unused = {0}, without_effect = {0};
    bool uses_any = !may_be_all;
    VEC_EACH (path, candidate->changed) {
        const Use use = !tree_find(candidate->tree, *path) ? USE_REMOVE
                        : is_suite_file(candidate, *path)
                            ? USE_READ
                            : review_use_of(candidate, &candidate->all, *path);
        uses_any |=
            use != 0 && (candidate->changed->count == 1 || !is_suite_file(candidate, *path));
        if (!(use & ~USE_LOOK) && !is_for_people(*path) &&
            (is_source_name(*path) || !review_use_of(candidate, &candidate->counted, *path)))
            strvec_add(&unused, "%s", *path);
        else if (counts_are_same && use & USE_READ && !is_suite_file(candidate, *path) &&
                 !is_for_people(*path))
            strvec_add(&without_effect, "%s", *path);
    }
    if (uses_any)
        note_paths(notes, "Neither the build nor a benchmark uses ", &unused,
                   ", so the changes there are not measured.");
    else if (!counts_are_same && builds_from_git(candidate))
        strvec_add(notes, "The build reads git's commits and none of the files that changed, so "
                          "uncommitted changes are not measured.");
    else
        strvec_add(notes, "Neither the build nor a benchmark uses any of the files that changed.");
    note_paths(notes, "No count differs, though ", &without_effect,
               " changed. If the benchmarks should run that code, check that they reach it, and "
               "not an old copy.");
    strvec_free(&unused);
    strvec_free(&without_effect);
}

static bool may_miss_changes(const Revision *base, const Revision *candidate)
{
    return !candidate->review.unseen && !results_count_errors(&candidate->results) &&
           (!builds_from_git(&candidate->review) || candidate->results.run.modified ||
            results_count_alike(&base->results, &candidate->results));
}

/* As by `git reset --hard`, or a generator whose output was edited by hand. */
static void note_overwritten(StrVec *notes, const Review *review)
{
    StrVec paths = {0};
    VEC_EACH (path, review->changed)
        if (tree_find(review->tree, *path) && !is_for_people(*path) &&
            (is_source_name(*path) || tree_find(review->other, *path)) &&
            review_use_of(review, &review->built, *path) & USE_WRITE)
            strvec_add(&paths, "%s", *path);
    note_paths(notes, "The build wrote over ", &paths, ", so any edits there are not measured.");
    strvec_free(&paths);
}

/* As those outside a sparse checkout, or that were staged and then undone. */
static void note_absent_changes(StrVec *notes, const Revision *base, const Review *review)
{
    const Checkout *const checkout = &review->workspace->checkout;
    static const char *const states[] = {"HEAD", "--cached"};
    StrVec recorded = {0}, absent = {0};
    Error unknown;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        git_list(
            checkout,
            (GitCommand){checkout->top,
                         .words = GIT_WORDS("diff", "--name-only", "-z", "--no-renames",
                                            "--ignore-submodules", base->commit, states[i], "--")},
            &recorded, &unknown);
    VEC_SORT(&recorded, compare_strings);
    VEC_EACH (path, &recorded)
        if (!strvec_contains_sorted(review->changed, *path) &&
            !strvec_contains_sorted(&base->tree.overlaid, *path) && !is_for_people(*path) &&
            !(base->tree.lacks_suite && is_suite_file(review, *path)) &&
            (path == recorded.items || strcmp(path[-1], *path) != 0))
            strvec_add(&absent, "%s", *path);
    note_paths(notes, "The working tree lacks the committed or staged changes to ", &absent,
               ", so those are not measured.");
    strvec_free(&absent);
    strvec_free(&recorded);
}

/* ---- Code that does not run ---- */

static bool has_debug_information(const Revision *side)
{
    VEC_EACH (function, &side->results.functions.list)
        if (tree_find(&side->tree, function->file) && is_compiled_name(function->file))
            return true;
    return false;
}

/* Results keep a copy of each source that has code which ran, be it only inlined. */
static bool has_run(const Revision *side, const char *relative)
{
    VEC_EACH (function, &side->results.functions.list)
        if (strcmp(function->file, relative) == 0)
            return true;
    char *const path = path_join(side->review.workspace->checkout.top, relative);
    const SourceBytes source = source_read(path);
    char *const name = source.bytes ? source_copy_name(&source) : NULL;
    char *const folder = path_join(side->output, PROFILES_FOLDER);
    const bool is_kept = !name || file_is_in(folder, name);
    free(folder);
    free(name);
    free(source.bytes);
    free(path);
    return is_kept;
}

/* As when the program gives up early, or was made of an old copy. */
static void note_code_not_run(StrVec *notes, const Revision *candidate)
{
    const Review *const review = &candidate->review;
    StrVec sources = {0};
    VEC_EACH (path, review->changed)
        if (is_compiled_name(*path) && tree_find(review->tree, *path) &&
            review_use_of(review, &review->built, *path) & USE_READ && !has_run(candidate, *path))
            strvec_add(&sources, "%s", *path);
    if (has_debug_information(candidate))
        note_paths(notes, "By the debug information, no benchmark counts any code of ", &sources,
                   ", so the changes there may not be measured.");
    strvec_free(&sources);
}

/* Whether `other`, which has not changed, may stand in for the changed `path`: it is what that was,
 * or what is made of it, as config.h is of config.h.in, or a benchmark reads it instead. A step
 * such as a linter's may have read the original. */
static bool stands_in(const Review *review, const TreeFile *other, const char *path)
{
    const char *const name = basename(path);
    if (strncmp(basename(other->path), name, strcspn(name, ".") + 1) != 0 ||
        !is_source_name(other->path) || strvec_contains_sorted(review->changed, other->path))
        return false;
    const Use use = review_use_of(review, &review->all, other->path);
    if ((use & (USE_READ | USE_WRITE)) != USE_READ)
        return false;
    if (!is_source_name(path))
        return starts_with(name, basename(other->path)) &&
               name[strlen(basename(other->path))] == '.';
    const TreeFile *const before = tree_find(review->other, path);
    return !(review_use_of(review, &review->counted, path) & USE_READ) &&
           ((before && strcmp(before->state, other->state) == 0) ||
            review_use_of(review, &review->counted, other->path) & USE_READ);
}

static void note_copies(StrVec *notes, const Revision *candidate)
{
    const Review *const review = &candidate->review;
    StrVec pairs = {0};
    VEC_EACH (path, review->changed)
        if (review_use_of(review, &review->built, *path) & USE_READ)
            VEC_EACH (other, &review->tree->files)
                if (stands_in(review, other, *path) && !has_run(candidate, *path))
                    strvec_add(&pairs, "%s beside %s", other->path, *path);
    note_paths(notes, "The candidate used the unchanged ", &pairs,
               ". If that is a copy, the change is not measured; have `build` make it.");
    strvec_free(&pairs);
}

void unmeasured_note(StrVec *notes, const Revision *base, const Revision *candidate)
{
    const Review *const review = &candidate->review;
    if (!candidate->results.benchmarks.count)
        return;
    note_absent_changes(notes, base, review);
    if (!review->changed->count)
        return;
    const bool build_changed = revision_builds_differ(base, candidate);
    const bool counts_are_same = results_count_alike(&base->results, &candidate->results);
    if (may_miss_changes(base, candidate))
        note_unused_changes(notes, review, !build_changed, counts_are_same);
    if (!counts_are_same && !results_count_errors(&candidate->results))
        note_code_not_run(notes, candidate);
    note_copies(notes, candidate);
    note_overwritten(notes, review);
}
