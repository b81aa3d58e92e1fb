#include "history/review.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "history/installed_copies.h"
#include "os/file_kinds.h"
#include "os/git_lfs.h"

#define LEFT_OUT \
    "which git ignores, so the copy lacks it; have `build` make it, or name it under `share`"

const char *review_relative(const Review *review, const char *path)
{
    return path_below(review->workspace->tree, path);
}

const char *review_added(const Review *review, const char *path)
{
    const char *const relative = review_relative(review, path);
    return relative && review_has_written(review, path) && !tree_find(review->tree, relative)
               ? relative
               : NULL;
}

Use review_use_of(const Review *review, const FileUses *uses, const char *relative)
{
    char *const path = path_join(review->workspace->tree, relative);
    const Use use = file_uses_of(uses, path);
    free(path);
    return use;
}

const char *review_changed_build_input(const Review *review, bool (*is_wanted)(const char *path))
{
    VEC_EACH (path, review->changed) {
        const char *const relative = *path;
        if (review_use_of(review, &review->built, relative) & USE_READ && is_wanted(relative))
            return relative;
    }
    return NULL;
}

bool review_is_shared(const Review *review, const char *path)
{
    char *const original = workspace_in_checkout(review->workspace, path);
    const bool is_shared = original && path_within_any(&review->workspace->copied, original) &&
                           file_exists(original) &&
                           !tree_find(review->working, review_relative(review, path));
    free(original);
    return is_shared;
}

/* Whether the setups ran code of the project's that this run does. */
static bool shares_code_with_setup(const Review *review, const Audit *audit)
{
    VEC_EACH (file, &audit->files.list)
        if (file->use & file_uses_of(&review->set_up, file->path) & USE_READ &&
            review_relative(review, file->path) && !package_path(file->path) &&
            (file->use & USE_RUN || is_code_name(file->path)))
            return true;
    return false;
}

/* A program that skips work whose result is there would do it in its first run alone. */
static void note_left_file(Review *review, const Benchmark *benchmark, const Audit *audit,
                           const FileUse *file)
{
    const char *const path = file->path, *const relative = review_relative(review, path);
    if (file->use & (USE_WRITE | USE_APPEND) || is_bookkeeping(path) || ends_with(path, ".pyc"))
        return;
    const char *cause = NULL, *remedy = "remove it before each run";
    if (file_uses_of(&review->warmed, path) & USE_WRITE) {
        cause = "its warm-up";
        remedy = "set `warmup: false`";
    } else if (file_uses_of(&review->counted, path) & USE_WRITE) {
        cause = "an earlier counted run";
    } else if (file_uses_of(&review->set_up, path) & USE_WRITE && !is_code_name(path) &&
               !(file->use & USE_RUN) && shares_code_with_setup(review, audit)) {
        cause = "its own code in `setup`";
    }
    if (!cause || !file_is_regular(path))
        return;
    char *const note = mem_printf("%s used %s as %s left it. If that spares it work, %s.",
                                  benchmark->name, relative ? relative : path, cause, remedy);
    strvec_add_once(&review->notes, note);
    free(note);
}

static void take_in(void *context, const Benchmark *benchmark, const Audit *audit, CommandRole role)
{
    Review *const review = context;
    const bool counted = role != COMMAND_HELPS;
    VEC_EACH (file, &audit->files.list) {
        if (role == COMMAND_WARMS_UP)
            file_uses_add(&review->warmed, file->path, file->use);
        else if (counted)
            note_left_file(review, benchmark, audit, file);
        file_uses_add(&review->all, file->path, file->use);
        file_uses_add(counted     ? &review->counted
                      : benchmark ? &review->set_up
                                  : &review->built,
                      file->path, file->use);
    }
    review->untraced |= audit->untraced;
    if (audit->unseen && !review->unseen)
        review->unseen =
            mem_printf("%s %s", benchmark ? benchmark->name : "its build", audit->unseen);
}

/* What is found in the user's own checkout is the same for both sides, and hides any change to it.
 */
static bool check_checkout_use(const Review *review, const FileUse *file, Error *error)
{
    const Workspace *const workspace = review->workspace;
    const char *const path = file->path;
    if (!path_within(workspace->checkout.top, path) ||
        path_within(workspace->workdir.folder, path) || strstr(path, "/.git/") ||
        !file_is_regular(path))
        return true;
    if (path_within_any(&workspace->shared, path))
        return !(file->use & USE_WRITE) || is_bookkeeping(path) ||
               error_set(error,
                         "wrote %s in your checkout, not in this side's copy of it, which cannot "
                         "appear at that path here; name it by a relative path",
                         path);
    if (!(file->use & USE_READ) || path_within_any(&workspace->tools, path) ||
        path_within(workspace->install.library, path) ||
        (review_has_written(review, path) && !is_bookkeeping(path)))
        return true;
    return error_set(
        error,
        "opened %s in your checkout, which is the same for both sides. Their copies can appear at "
        "that path only with the lever `directory`, which needs namespaces. Reach the file by a "
        "relative path, such as with PYTHONPATH under `env`, or if it is no part of what is "
        "measured and git ignores it, name it under `share`",
        path);
}

/* The outermost part of `path` that the copy lacks, from the top, if the checkout has all of
 * `path`; for free(). Else NULL. */
static char *find_left_out(const Review *review, const char *path)
{
    char *const original = workspace_in_checkout(review->workspace, path);
    const bool is_left_out = original && !is_bookkeeping(path) && !file_exists(path) &&
                             file_exists(original) && !review_has_written(review, path) &&
                             !path_within_any(&review->workspace->checkout.excluded, original);
    free(original);
    if (!is_left_out)
        return NULL;
    char *const parent = path_parent(path), *const outer = find_left_out(review, parent);
    free(parent);
    return outer ? outer : mem_strdup(review_relative(review, path));
}

char *review_find_ignored(const Review *review, const char *path)
{
    const char *const relative = review_relative(review, path);
    return !relative || tree_has(review->working, relative) || tree_has(review->tree, relative)
               ? NULL
               : find_left_out(review, path);
}

/* A program may do without an input and yet succeed, on both sides, having done none of its work.
 */
static bool check_input(Review *review, const Benchmark *benchmark, const FileUse *file,
                        Error *error)
{
    const char *const relative = review_relative(review, file->path);
    if (!relative)
        return true;
    if (file->use & USE_READ && git_lfs_is_pointer(file->path))
        return error_set(
            error, "read %s, which is a Git LFS pointer; run `git lfs pull`, or check out with LFS",
            relative);
    char *const left_out = review_find_ignored(review, file->path);
    if (!left_out)
        return true;
    char *const original = workspace_in_checkout(review->workspace, file->path);
    const bool is_needed = file_is_regular(original) || file->use & (USE_READ | USE_LIST);
    error_set(error, "looked for %s, " LEFT_OUT, left_out);
    char *const note = mem_printf("%s %s.", benchmark->name, error->message);
    if (!is_needed)
        strvec_add_once(&review->notes, note);
    free(note);
    free(original);
    free(left_out);
    return !is_needed;
}

StrVec review_list_ignored(const Review *review, const char *folder)
{
    char *const original = workspace_in_checkout(review->workspace, folder);
    StrVec names = {0}, left_out = {0};
    Error absent;
    if (original)
        file_list(original, &names, &absent);
    VEC_EACH (name, &names) {
        char *const path = path_join(folder, *name);
        char *const outermost = review_find_ignored(review, path);
        if (outermost && **name != '.')
            strvec_add(&left_out, "%s", *name);
        free(outermost);
        free(path);
    }
    strvec_free(&names);
    free(original);
    return left_out;
}

static bool lacks_extension(const StrVec *present, const char *name)
{
    VEC_EACH (other, present)
        if (ends_with(*other, ".so") && strncmp(name, *other, strcspn(name, ".") + 1) == 0)
            return false;
    return ends_with(name, ".so") && (strstr(name, ".cpython-") || strstr(name, ".abi3."));
}

/* A loop over a folder's files does nothing where there are none, and a Python package may fall
 * back on other code without a word. Python also lists each folder that it imports from. */
static bool check_listing(const Review *review, const char *folder, Error *error)
{
    StrVec left_out = review_list_ignored(review, folder), present = {0};
    Error absent;
    if (left_out.count)
        file_list(folder, &present, &absent);
    const char *const relative = review_relative(review, folder);
    const bool is_data = left_out.count && relative && tree_has(review->tree, relative) &&
                         !tree_has_sources_in(review->tree, relative);
    bool ok = true;
    VEC_EACH (name, &left_out) {
        char *const path = path_join(folder, *name);
        if (ok && lacks_extension(&present, *name))
            ok = error_set(error,
                           "ran without the extension %s, which git ignores; have `build` make it",
                           review_relative(review, path));
        else if (ok && is_data && !is_code_name(*name))
            ok = error_set(error, "listed the folder of %s, " LEFT_OUT,
                           review_relative(review, path));
        free(path);
    }
    strvec_free(&present);
    strvec_free(&left_out);
    return ok;
}

/* The files that we look for on the benchmark's behalf. */
static void add_lookups(const Review *review, const Benchmark *benchmark, FileUses *uses)
{
    const char *const program = benchmark->command.items[0];
    VEC_EACH (folder, &review->workspace->moved_search) {
        char *const path = path_join(*folder, program);
        if (!strchr(program, '/'))
            file_uses_follow(uses, &(View){0}, path, USE_READ);
        free(path);
    }
    Suite suite = {.folder = workspace_in_copy(review->workspace, review->workspace->suite.folder)};
    char *const cwd = suite_cwd(&suite, benchmark);
    char *const path = path_join(cwd, program);
    const View view = {.substitution = workspace_run_options(review->workspace).substitution};
    const char *const paths[] = {strchr(program, '/') ? path : NULL, cwd};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            file_uses_follow(uses, &view, paths[i], USE_READ);
    free(path);
    free(cwd);
    free(suite.folder);
}

static bool check(void *context, const Benchmark *benchmark, const Audit *audit, bool counted,
                  Error *error)
{
    Review *const review = context;
    bool ok = true;
    VEC_EACH (file, &audit->files.list)
        ok = ok && check_checkout_use(review, file, error) &&
             (!counted || check_input(review, benchmark, file, error)) &&
             (!counted || !(file->use & USE_LIST) || check_listing(review, file->path, error));
    ok = ok && installed_copies_check(review, &audit->files, counted, error);
    if (!counted)
        return ok;
    FileUses lookups = {0};
    add_lookups(review, benchmark, &lookups);
    VEC_EACH (file, &lookups.list)
        ok = ok && check_input(review, benchmark, file, error);
    file_uses_free(&lookups);
    return ok;
}

/* The last file that was opened is a likelier cause than one that was only looked at. A build also
 * looks at each file that it is about to make. */
static char *likeliest_left_out(const Review *review, const FileUses *uses, bool is_build)
{
    static const Use by_likelihood[] = {USE_READ, USE_LOOK};
    for (size_t kind = 0; kind < COUNT_OF(by_likelihood); kind++) {
        for (size_t i = uses->list.count; i-- > 0;) {
            const FileUse *const file = &uses->list.items[i];
            char *const left_out =
                file->use & by_likelihood[kind] ? find_left_out(review, file->path) : NULL;
            if (left_out &&
                (!is_build || file->use & USE_READ || tree_has(review->working, left_out) ||
                 ends_with(left_out, "node_modules")))
                return left_out;
            free(left_out);
        }
    }
    return NULL;
}

static void explain(void *context, const Benchmark *benchmark, const Audit *audit, Error *error)
{
    Review *const review = context;
    review->hindered |= audit->hindered;
    FileUses lookups = {0};
    if (benchmark)
        add_lookups(review, benchmark, &lookups);
    char *left_out = likeliest_left_out(review, &audit->files, !benchmark);
    left_out = left_out ? left_out : likeliest_left_out(review, &lookups, false);
    if (left_out && tree_has(review->working, left_out))
        error_append(error,
                     ". It looked for %s, which only the working tree has; if that is a part of "
                     "the benchmarks, name it under `overlay`",
                     left_out);
    else if (left_out && !strstr(error->message, "`share`"))
        error_append(error,
                     ". It looked for %s, which git ignores; unless `build` should make that, name "
                     "it under `share`",
                     left_out);
    free(left_out);
    file_uses_free(&lookups);
}

Reviewer review_as_reviewer(Review *review)
{
    return (Reviewer){take_in, check, explain, review, review->workspace->traces};
}

void review_free(Review *review)
{
    file_uses_free(&review->all);
    file_uses_free(&review->built);
    file_uses_free(&review->counted);
    file_uses_free(&review->warmed);
    file_uses_free(&review->set_up);
    free(review->unseen);
    strvec_free(&review->notes);
    *review = (Review){0};
}
