#include "history/side_notes.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "history/build_rules.h"
#include "history/changed_inputs.h"
#include "history/leftovers.h"
#include "history/products.h"
#include "history/unmeasured.h"
#include "os/file_kinds.h"

static void note_inputs(StrVec *notes, const Revision *base, const Revision *candidate)
{
    StrVec inputs = changed_inputs_of(&candidate->review);
    note_paths(notes, "Each side's benchmarks read their own ", &inputs,
               ". If that is their input, the sides did different work; name it under `overlay`.");
    strvec_free(&inputs);
    StrVec drivers = changed_drivers_of(candidate);
    note_paths(notes, "Each side ran its own ", &drivers,
               ". If that only drives the benchmarks, name it under `overlay`, so that both do the "
               "same work.");
    strvec_free(&drivers);
    StrVec fixtures = changed_fixtures_of(base, candidate);
    note_paths(notes, "Each side's build read its own ", &fixtures,
               ". If it makes the benchmarks' input of that, name it under `overlay`.");
    strvec_free(&fixtures);
}

/* A wildcard finds these in the checkout. Only a benchmark's is taken to be after data. */
static void add_ignored_by_listing(StrVec *paths, const Review *review, const char *folder)
{
    const bool wants_data = file_uses_of(&review->counted, folder) & USE_LIST;
    StrVec names = review_list_ignored(review, folder);
    VEC_EACH (name, &names) {
        char *const path = path_join(folder, *name);
        char *const original = workspace_in_checkout(review->workspace, path);
        if (is_source_name(path) ||
            (wants_data && file_is_regular(original) && !is_object_code(original)))
            strvec_add(paths, "%s", review_relative(review, path));
        free(original);
        free(path);
    }
    strvec_free(&names);
}

/* As for make's `-include config.mk`. What is in a folder that the build makes is its old state. */
static void add_ignored_by_name(StrVec *paths, const Review *review, const char *path)
{
    char *const ignored = review_find_ignored(review, path);
    const char *const slash = ignored ? strrchr(ignored, '/') : NULL;
    char *const folder = slash ? mem_strndup(ignored, (size_t)(slash - ignored)) : NULL;
    if (ignored && (!folder || tree_has(review->tree, folder)))
        strvec_add_once(paths, ignored);
    free(folder);
    free(ignored);
}

static void note_ignored(StrVec *notes, const Review *candidate)
{
    StrVec paths = {0};
    VEC_EACH (file, &candidate->all.list) {
        if (file->use & USE_LIST)
            add_ignored_by_listing(&paths, candidate, file->path);
        else if (file_uses_of(&candidate->built, file->path) & USE_READ)
            add_ignored_by_name(&paths, candidate, file->path);
    }
    note_paths(notes, "git ignores ", &paths, ", which the candidate's copy therefore lacks.");
    strvec_free(&paths);
}

static void note_untracked(StrVec *notes, const Review *candidate)
{
    StrVec paths = leftovers_suspected(candidate);
    note_paths(notes, "The candidate read ", &paths,
               ", which git does not track. What an earlier build left there could hide a change.");
    strvec_free(&paths);
}

/* As by a smoke test. A program that skips work whose result is there would then do none. */
static void note_earlier_runs(StrVec *notes, const Review *candidate)
{
    bool has_run = false;
    StrVec paths = {0};
    VEC_EACH (file, &candidate->counted.list) {
        const Use by_build = file_uses_of(&candidate->built, file->path);
        const char *const relative = review_relative(candidate, file->path);
        has_run |= relative && file->use & by_build & USE_RUN;
        if (relative && by_build & USE_WRITE && (file->use & (USE_READ | USE_RUN)) == USE_READ &&
            !is_code_name(relative) && !is_bookkeeping(file->path))
            strvec_add(&paths, "%s", relative);
    }
    if (has_run)
        note_paths(notes, "The build ran a benchmark's program, and left ", &paths,
                   " for it. If that spares it work, remove it in `setup`.");
    strvec_free(&paths);
}

static void note_same_packages(StrVec *notes, const Review *candidate)
{
    const char *const list = review_changed_build_input(candidate, is_package_list);
    const char *const path = list ? products_find_package(candidate, NULL) : NULL;
    if (path)
        strvec_add(notes,
                   "%s changed, but the sides used packages that were already in %.*s. To measure "
                   "a change of those, have `build` make an environment in the tree.",
                   list, (int)(package_path(path) - path - 1), path);
}

/* A cached base has an empty review, so these go by the candidate's where they can. */
static void note_outside_products(StrVec *notes, const Review *base, const Review *candidate)
{
    char *const folder = products_find_folder(candidate);
    const char *reused = products_find_reused(candidate);
    reused = reused ? reused : products_find_reused(base);
    if (folder)
        strvec_add(notes,
                   "The build writes into %s, where one side may use what the other left. To rule "
                   "that out, build inside the tree.",
                   folder);
    else if (reused)
        strvec_add(notes,
                   "A side used %s as an earlier build left it. If that is made of this project, "
                   "the change is not measured; build inside the tree.",
                   reused);
    free(folder);
}

/* Whether the project made these, and of what, only their owner knows. */
static void note_shared(StrVec *notes, const Review *candidate)
{
    const char *list = NULL;
    VEC_EACH (path, candidate->changed)
        list = is_package_list(*path) ? *path : list;
    StrVec paths = {0};
    VEC_EACH (file, &candidate->all.list) {
        const bool matters = package_path(file->path)
                                 ? list != NULL
                                 : file_uses_of(&candidate->built, file->path) & USE_READ;
        if (matters && file->use & USE_READ_FIRST && review_is_shared(candidate, file->path) &&
            !is_bookkeeping(file->path))
            strvec_add(&paths, "%s", review_relative(candidate, file->path));
    }
    note_paths(notes, "Both sides used your checkout's shared ", &paths,
               ". If the project makes or fetches those, a change to how it does is not measured.");
    strvec_free(&paths);
}

/* What lies beyond them is no part of either commit. */
static void note_links_out(StrVec *notes, const Review *candidate)
{
    StrVec links = {0};
    VEC_EACH (link, &candidate->all.list) {
        const char *const relative = review_relative(candidate, link->path);
        char *const original =
            relative && link->use == USE_LOOK && tree_find(candidate->tree, relative)
                ? workspace_in_checkout(candidate->workspace, link->path)
                : NULL;
        char *const real = original ? realpath(original, NULL) : NULL;
        if (real && !path_within(candidate->workspace->checkout.top, real) && !is_of_system(real))
            strvec_add(&links, "%s", relative);
        free(real);
        free(original);
    }
    note_paths(notes, "Both sides followed ", &links,
               " out of the repository, so no change out there is measured.");
    strvec_free(&links);
}

static void note_lent_suite(StrVec *notes, const Review *candidate)
{
    const char *const name = basename(candidate->workspace->suite_path);
    strvec_add(notes, "The base has no %s, so it was built and run by the working tree's.", name);
    StrVec others = {0};
    VEC_EACH (path, candidate->changed)
        if (!tree_find(candidate->tree, *path) &&
            (strcmp(basename(*path), name) == 0 || glob_match("*irgrind*.y*ml", basename(*path))))
            strvec_add(&others, "%s", *path);
    note_paths(notes, "The base's ", &others,
               " is gone. Any benchmark that only it had is not measured.");
    strvec_free(&others);
}

/* Whether a benchmark failed, and its error names no key or command that would help. */
static bool has_unexplained_error(const Results *results)
{
    VEC_EACH (result, &results->benchmarks)
        if (result->error && !memchr(result->error, '`', strcspn(result->error, "\n")))
            return true;
    return false;
}

StrVec side_notes(const Revision *base, const Revision *candidate, const StrVec *changed)
{
    const char *const before = base->suite.build, *const after = candidate->suite.build;
    const bool build_changed = revision_builds_differ(base, candidate);
    StrVec notes = strvec_copy(&candidate->review.notes);
    note_paths(&notes, "By `overlay`, the base too has the working tree's ", &base->tree.overlaid,
               ", so those changes are not measured.");
    note_inputs(&notes, base, candidate);
    note_ignored(&notes, &candidate->review);
    note_untracked(&notes, &candidate->review);
    note_earlier_runs(&notes, &candidate->review);
    note_links_out(&notes, &candidate->review);
    note_same_packages(&notes, &candidate->review);
    note_outside_products(&notes, &base->review, &candidate->review);
    if (changed->count)
        note_shared(&notes, &candidate->review);
    if (base->tree.lacks_suite)
        note_lent_suite(&notes, &candidate->review);
    if (build_changed)
        strvec_add(
            &notes,
            "`build` changed, and each side was built by its own:\nbase:      %s\ncandidate: %s",
            before ? before : "none", after ? after : "none");
    if (has_unexplained_error(&candidate->results))
        strvec_add(&notes,
                   "If a file is missing: --against runs in a copy without the files that "
                   "git ignores. `build` must make those that are needed, or `share` name them.");
    else if (has_unexplained_error(&base->results))
        strvec_add(&notes,
                   "If the base lacks files of today's benchmarks, name them under `overlay`.");
    else
        unmeasured_note(&notes, base, candidate);
    build_rules_note(&notes, base, candidate);
    if (!changed->count && !base->tree.overlaid.count)
        strvec_add(&notes, "The working tree is the same as %s.", base->title);
    return notes;
}
