#include "history/tree.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "history/shared_files.h"
#include "os/file_kinds.h"
#include "os/file_state.h"
#include "os/git_copy.h"

#include <sys/stat.h>

static size_t first_from(const Tree *tree, const char *path)
{
    size_t at;
    BINARY_SEARCH(at, tree->files.count, strcmp(tree->files.items[at].path, path) < 0)
    return at;
}

const TreeFile *tree_find(const Tree *tree, const char *path)
{
    const size_t at = first_from(tree, path);
    return at < tree->files.count && strcmp(tree->files.items[at].path, path) == 0
               ? &tree->files.items[at]
               : NULL;
}

bool tree_has(const Tree *tree, const char *path)
{
    char *const folder = mem_printf("%s/", path);
    const size_t at = first_from(tree, folder);
    const bool has_folder =
        at < tree->files.count && starts_with(tree->files.items[at].path, folder);
    free(folder);
    return has_folder || tree_find(tree, path);
}

bool tree_has_sources_in(const Tree *tree, const char *folder)
{
    VEC_EACH (file, &tree->files)
        if (path_within(folder, file->path) && is_source_name(file->path))
            return true;
    return false;
}

bool tree_has_stem(const Tree *tree, const char *path)
{
    const char *const name = basename(path);
    VEC_EACH (file, &tree->files)
        if (is_source_name(file->path) &&
            strncmp(basename(file->path), name, strcspn(name, ".") + 1) == 0)
            return true;
    return false;
}

/* The file's counterpart in `tree`, if that is the same. */
static const TreeFile *find_equal(const Tree *tree, const TreeFile *file)
{
    const TreeFile *const found = tree_find(tree, file->path);
    return found && strcmp(found->state, file->state) == 0 ? found : NULL;
}

StrVec tree_differences(const Tree *one, const Tree *other)
{
    StrVec paths = {0};
    VEC_EACH (file, &one->files)
        if (!find_equal(other, file))
            strvec_add(&paths, "%s", file->path);
    VEC_EACH (file, &other->files)
        if (!tree_find(one, file->path))
            strvec_add(&paths, "%s", file->path);
    VEC_SORT(&paths, compare_strings);
    return paths;
}

char *tree_digest(const Tree *tree)
{
    Bytes all = {0};
    VEC_EACH (file, &tree->files) {
        bytes_append(&all, file->path, strlen(file->path) + 1);
        bytes_append(&all, file->state, strlen(file->state) + 1);
    }
    char *const digest = digest_bytes(all.items, all.count);
    free(all.items);
    return digest;
}

static bool list_folder(Tree *tree, const char *folder, Error *error)
{
    StrVec names = {0};
    bool ok = file_list(folder, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        struct stat status;
        if (lstat(path, &status) != 0)
            ok = error_errno(error, "cannot read %s", path);
        else if (!S_ISDIR(status.st_mode))
            VEC_PUSH(&tree->files, (TreeFile){mem_strdup(path + strlen(tree->folder) + 1),
                                              file_state(path, USE_READ), status.st_mtim});
        else if (strcmp(names.items[i], ".git") != 0)
            ok = list_folder(tree, path, error);
        free(path);
    }
    strvec_free(&names);
    return ok;
}

static bool list_files(Tree *tree, Error *error)
{
    const bool ok = list_folder(tree, tree->folder, error);
    VEC_SORT(&tree->files, compare_strings); /* the path comes first */
    return ok;
}

static void free_files(Tree *tree)
{
    VEC_EACH (file, &tree->files) {
        free(file->path);
        free(file->state);
    }
    free(tree->files.items);
}

static bool overlay_path(const Tree *tree, const Checkout *checkout, const char *path, Error *error)
{
    char *const target = path_rebase(path, checkout->top, tree->folder);
    const bool ok =
        file_make_real_parents(tree->folder, target, error) && file_remove_tree(target, error) &&
        git_copy_part(checkout, path, tree->folder, error) &&
        (file_exists(target) || error_set(error, "git ignores it; name it under `share`"));
    free(target);
    return ok || error_prefix(error, "`overlay` names %s", path);
}

/* A suite file beside `path` that the working tree no longer has, for free(); or NULL. */
static char *find_renamed_suite(const Workspace *workspace, const char *path)
{
    char *const folder = path_parent(path), *found = NULL;
    StrVec names = {0};
    Error no_suite;
    file_list(folder, &names, &no_suite);
    VEC_EACH (name, &names) {
        char *const other = path_join(folder, *name);
        Suite suite;
        if (!found && (ends_with(*name, ".yml") || ends_with(*name, ".yaml")) &&
            !file_is_in(workspace->suite.folder, *name) && suite_load(&suite, other, &no_suite)) {
            found = mem_strdup(other);
            suite_free(&suite);
        }
        free(other);
    }
    strvec_free(&names);
    free(folder);
    return found;
}

static bool add_suite_file(Tree *tree, const Workspace *workspace, Error *error)
{
    char *const path = path_rebase(workspace->suite_path, workspace->checkout.top, tree->folder);
    const bool has_own = file_exists(path);
    char *const renamed = has_own ? NULL : find_renamed_suite(workspace, path);
    tree->lacks_suite |= !has_own && !renamed;
    const bool ok =
        has_own ||
        (file_make_real_parents(tree->folder, path, error) &&
         (renamed ? file_copy(renamed, path, error)
                  : file_write(path, workspace->suite_text, workspace->suite_size, error)));
    free(renamed);
    free(path);
    return ok;
}

static bool write_commit(Tree *tree, const Workspace *workspace, const char *commit, Error *error)
{
    Tree own = {.folder = tree->folder};
    bool ok = git_copy_commit(&workspace->checkout, commit, tree->folder, error) &&
              add_suite_file(tree, workspace, error) &&
              (!workspace->overlay.count || list_files(&own, error));
    VEC_EACH (path, &workspace->overlay)
        ok = ok && overlay_path(tree, &workspace->checkout, *path, error);
    ok = ok && add_suite_file(tree, workspace, error) && list_files(tree, error);
    if (workspace->overlay.count)
        tree->overlaid = tree_differences(&own, tree);
    free_files(&own);
    return ok;
}

/* Compiled code among them is a leftover of some build, which the base will not have. */
static bool find_untracked(Tree *tree, const Checkout *checkout, Error *error)
{
    StrVec tracked = {0};
    bool ok = git_list_tracked(checkout, checkout->top, &tracked, error);
    VEC_SORT(&tracked, compare_strings);
    VEC_EACH (file, &tree->files) {
        char *const original = path_join(checkout->top, file->path), *const path = path_join(
                                                                         tree->folder, file->path);
        if (!strvec_contains_sorted(&tracked, original)) {
            strvec_add(&tree->untracked, "%s", file->path);
            ok = ok && (!is_object_code(path) || file_set_time(path, LONG_AGO, error));
        }
        free(path);
        free(original);
    }
    strvec_free(&tracked);
    return ok;
}

bool tree_write(Tree *tree, const Workspace *workspace, const char *commit, Error *error)
{
    *tree =
        (Tree){.folder = mem_printf("%s/tree-%s", workspace->scratch, commit ? commit : "working")};
    if (commit)
        return write_commit(tree, workspace, commit, error);
    return git_copy_working_tree(&workspace->checkout, tree->folder, error) &&
           add_suite_file(tree, workspace, error) && list_files(tree, error) &&
           find_untracked(tree, &workspace->checkout, error);
}

static int compare_times(const void *one, const void *other)
{
    return file_time_compare(((const TreeFile *)one)->time, ((const TreeFile *)other)->time);
}

/* Moves the times up to `now`, a nanosecond apart, so that their order stays. */
static void renew(TreeFile *files, size_t count, struct timespec now)
{
    qsort(files, count, sizeof *files, compare_times);
    for (size_t i = count; i-- > 0;) {
        const bool is_first_of_its_time = i == 0 || compare_times(&files[i - 1], &files[i]) != 0;
        files[i].time = now;
        if (is_first_of_its_time && now.tv_nsec-- == 0)
            now = (struct timespec){now.tv_sec - 1, 999999999};
    }
}

/* What differs from the other side is new, as after a switch of branches; in a fresh clone nothing
 * else would say so. A commit's new files get one time, so that none looks out of date for the
 * order in which git wrote them. */
static bool set_times(const Tree *tree, const Tree *other, const Tree *working, bool renews,
                      Error *error)
{
    const struct timespec now = file_time_now();
    TreeFile *const files = mem_alloc(tree->files.count, sizeof *files);
    size_t new_count = 0, old_start = tree->files.count;
    VEC_EACH (file, &tree->files) {
        const TreeFile *const own = find_equal(working, file);
        files[find_equal(other, file) ? --old_start : new_count++] =
            (TreeFile){file->path, .time = own ? own->time : now};
    }
    renew(files, new_count, now);
    if (renews)
        renew(files, tree->files.count, now);
    bool ok = true;
    for (size_t i = 0; ok && i < tree->files.count; i++) {
        char *const path = path_join(tree->folder, files[i].path);
        ok = is_expired(path) || file_set_time(path, files[i].time, error);
        free(path);
    }
    free(files);
    return ok;
}

bool tree_install(const Tree *tree, const Tree *other, const Tree *working,
                  const Workspace *workspace, Error *error)
{
    return file_empty_folder(workspace->workdir.folder, WORKSPACE_SCRATCH, error) &&
           set_times(tree, other, working, workspace->renews, error) &&
           (rename(tree->folder, workspace->tree) == 0 ||
            error_errno(error, "cannot make %s", workspace->tree)) &&
           shared_files_copy(workspace, error);
}

void tree_free(Tree *tree)
{
    free_files(tree);
    free(tree->folder);
    strvec_free(&tree->untracked);
    strvec_free(&tree->overlaid);
    *tree = (Tree){0};
}
