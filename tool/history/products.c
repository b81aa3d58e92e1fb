#include "history/products.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file_kinds.h"
#include "os/file_state.h"

#include <sys/stat.h>
#include <unistd.h>

/* As LONG_AGO, but it tells a later run that a benchmark or its setup wrote the file, not a build.
 */
#define LEFT_BY_BENCHMARK ((struct timespec){LONG_AGO.tv_sec + 2, 0})

/* Installed packages are not made by their times, and Python's compiled files go by their sources'.
 */
static bool is_product(const Review *side, const char *path)
{
    return !path_within(side->workspace->workdir.folder, path) && !is_bookkeeping(path) &&
           !package_path(path) && !path_within_any(&side->workspace->shared, path);
}

/* A default that CMake has taken up stays, whatever the sources say later. A cache that names the
 * copy is none of the user's. */
static bool is_our_cmake_cache(const Review *side, const char *path)
{
    Error unreadable;
    char *const text = ends_with(path, "/CMakeCache.txt")
                           ? file_read(path, SIZE_MAX / 2, NULL, &unreadable)
                           : NULL;
    char *const line = mem_printf("\nCMAKE_HOME_DIRECTORY:INTERNAL=%s", side->workspace->tree);
    const bool is_ours = text && strstr(text, line);
    free(line);
    free(text);
    return is_ours;
}

static bool is_newer(const char *path, struct timespec start)
{
    struct stat status;
    return stat(path, &status) == 0 && file_time_compare(status.st_mtim, start) > 0;
}

static bool is_dated(const char *path, struct timespec date)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime == date.tv_sec;
}

/* What an untraced side's setup has written cannot be told from what its build has. */
static bool is_written_by_benchmark(const Review *side, const FileUse *file)
{
    const Use writing = USE_WRITE | USE_APPEND;
    const bool by_setup = !side->untraced && !(file_uses_of(&side->built, file->path) & writing);
    return file->use & writing &&
           (by_setup || file_uses_of(&side->counted, file->path) & writing) &&
           !ends_with(file->path, ".pyc");
}

static void infer_cmake_cache(Review *side, const char *product)
{
    char *const folder = path_parent(product), *const cache = path_join(folder, "CMakeCache.txt");
    if (is_our_cmake_cache(side, cache))
        file_uses_add(&side->all, cache, USE_WRITE);
    else if (strcmp(folder, "/") != 0)
        infer_cmake_cache(side, folder);
    free(cache);
    free(folder);
}

void products_infer(Review *side, struct timespec start)
{
    VEC_EACH (file, &side->counted.list) {
        if (file->use & USE_READ && is_product(side, file->path) && !is_of_system(file->path) &&
            is_newer(file->path, start) && is_object_code(file->path)) {
            file_uses_add(&side->all, file->path, USE_WRITE);
            infer_cmake_cache(side, file->path);
        }
    }
}

void products_expire(const Review *side, time_t start)
{
    VEC_EACH (file, &side->all.list) {
        struct stat status;
        Error ignored;
        if (!(file->use & USE_WRITE) || !is_product(side, file->path) ||
            lstat(file->path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_mtime < start)
            continue;
        if (is_our_cmake_cache(side, file->path))
            unlink(file->path);
        else
            file_set_time(file->path,
                          is_written_by_benchmark(side, file) ? LEFT_BY_BENCHMARK : LONG_AGO,
                          &ignored);
    }
}

void products_warn_of_packages(const Review *side, const char *title)
{
    VEC_EACH (file, &side->all.list) {
        const char *const module = package_path(file->path);
        if (module && file->use & USE_WRITE && !is_bookkeeping(file->path) &&
            !path_within(side->workspace->workdir.folder, file->path) && file_exists(file->path)) {
            workspace_announce(side->workspace,
                               "warning: %s was installed into %.*s, and stays there; to spare "
                               "that, have `build` make an environment in the tree",
                               title, (int)(module - file->path - 1), file->path);
            return;
        }
    }
}

/* Whether the side read, without making it, a product that `makers` wrote. */
static bool is_borrowed(const Review *side, const FileUse *file, const FileUses *makers)
{
    return file->use & USE_READ && file_uses_of(makers, file->path) & USE_WRITE &&
           !review_has_written(side, file->path) && is_product(side, file->path);
}

const char *products_find_borrowed(const Review *side, const Review *other, bool only_counted)
{
    const FileUses *const uses = only_counted ? &side->counted : &side->all;
    VEC_EACH (file, &uses->list)
        if (is_borrowed(side, file, &other->all) &&
            (file->use & USE_RUN || is_object_code(file->path) || is_source_name(file->path)))
            return file->path;
    return NULL;
}

static bool has_run_copy_of(const Review *side, const char *path)
{
    VEC_EACH (file, &side->counted.list)
        if (file->use & USE_RUN && review_has_written(side, file->path) &&
            files_have_same_contents(path, file->path))
            return true;
    return false;
}

/* A program outside that only `other` made, and of which the side's benchmarks ran a copy; or NULL.
 */
static const char *find_copied(const Review *side, const Review *other)
{
    VEC_EACH (file, &side->all.list)
        if (is_borrowed(side, file, &other->all) && is_object_code(file->path) &&
            has_run_copy_of(side, file->path))
            return file->path;
    return NULL;
}

/* Go names what is in its caches by their inputs, so none of it can be out of date. */
static bool is_in_go_cache(const char *path)
{
    const char *const cache = getenv("GOCACHE");
    return (cache && *cache == '/' && path_within(cache, path)) || strstr(path, "/go-build/") ||
           strstr(path, "/pkg/mod/");
}

/* Tools keep what they download or cache in hidden folders. */
const char *products_find_reused(const Review *side)
{
    VEC_EACH (file, &side->all.list)
        if (file->use & USE_READ && !review_has_written(side, file->path) &&
            is_product(side, file->path) && !strstr(file->path, "/.") &&
            !is_in_go_cache(file->path) && is_dated(file->path, LONG_AGO))
            return file->path;
    return NULL;
}

char *products_find_folder(const Review *side)
{
    char *folder = NULL;
    VEC_EACH (file, &side->built.list) {
        if (!(file->use & USE_WRITE) || !is_product(side, file->path) ||
            is_in_go_cache(file->path) ||
            !(is_object_code(file->path) ||
              (is_source_name(file->path) && file_exists(file->path))))
            continue;
        if (!folder || strlen(file->path) < strlen(folder)) {
            free(folder);
            folder = path_parent(file->path);
        }
    }
    return folder;
}

const char *products_find_unmade(const Review *side)
{
    const char *unmade = NULL;
    VEC_EACH (file, &side->counted.list) {
        if (file->use & USE_READ && file_uses_of(&side->built, file->path) & USE_WRITE)
            return NULL;
        if (file->use & USE_RUN && file_uses_of(&side->built, file->path) == USE_LOOK &&
            is_product(side, file->path) && !is_of_system(file->path) &&
            !review_has_written(side, file->path) && file_is_regular(file->path))
            unmade = file->path;
    }
    return unmade;
}

static bool is_no_source(const char *path)
{
    return !is_source_name(path);
}

const char *products_find_old_object(const Review *side)
{
    if (!review_changed_build_input(side, is_no_source))
        return NULL;
    VEC_EACH (file, &side->built.list)
        if (file->use & USE_READ && ends_with(file->path, ".o") && is_product(side, file->path) &&
            !is_of_system(file->path) && !review_has_written(side, file->path) &&
            tree_has_stem(side->tree, file->path))
            return file->path;
    return NULL;
}

/* Python reads only the compiled form of a module, but looks at its source. */
const char *products_find_package(const Review *side, const Review *installer)
{
    VEC_EACH (file, &side->counted.list)
        if (package_path(file->path) && !is_bookkeeping(file->path) &&
            !path_within(side->workspace->workdir.folder, file->path) &&
            !path_within_any(&side->workspace->shared, file->path) &&
            !review_has_written(side, file->path) && file_is_regular(file->path) &&
            (!installer || file_uses_of(&installer->built, file->path) & USE_WRITE))
            return file->path;
    return NULL;
}

StrVec products_left_by_benchmarks(const Review *side)
{
    StrVec paths = {0};
    VEC_EACH (file, &side->all.list)
        if (is_written_by_benchmark(side, file) && is_product(side, file->path) &&
            file_is_regular(file->path))
            strvec_add(&paths, "%s", file->path);
    return paths;
}

/* To find that an output exists is enough to skip the work. */
static bool benchmark_uses_old(const Review *side, const char *path)
{
    const Use counted = file_uses_of(&side->counted, path), all = file_uses_of(&side->all, path);
    return (counted & USE_READ && all & USE_READ_FIRST) ||
           (counted & USE_RUN && !(all & (USE_WRITE | USE_APPEND))) ||
           (counted == USE_LOOK && all == USE_LOOK && file_is_regular(path));
}

const char *products_find_inherited(const Review *side, const StrVec *left)
{
    for (size_t i = 0; i < left->count; i++)
        if (benchmark_uses_old(side, left->items[i]))
            return left->items[i];
    return NULL;
}

#define REMEDY_FOR_STATE                                                                      \
    "Keep it inside the tree, or remove it in `setup`; if it is the same for both, name its " \
    "absolute path under `share`"

bool products_check_state(const Review *side, Error *error)
{
    VEC_EACH (file, &side->counted.list)
        if (benchmark_uses_old(side, file->path) && is_product(side, file->path) &&
            is_dated(file->path, LEFT_BY_BENCHMARK))
            return error_set(error,
                             "a benchmark read %s as an earlier run left it. " REMEDY_FOR_STATE,
                             file->path);
    return true;
}

bool products_check_own(const Review *side, const char *title, const Review *other,
                        const char *other_title, const StrVec *left, Error *error)
{
    const char *path = products_find_borrowed(side, other, true);
    if (path)
        return error_set(error,
                         "%s ran %s, which only %s's build or setup made. Build inside the "
                         "tree, or name the suite file under `overlay`; if it is not made of this "
                         "project, name its absolute path under `share`",
                         title, path, other_title);
    if (side->changed->count && (path = products_find_unmade(side)))
        return error_set(error,
                         "%s ran %s as an earlier build left it, perhaps of other sources. Remove "
                         "it, or build inside the tree",
                         title, path);
    if ((path = find_copied(side, other)))
        return error_set(error,
                         "%s ran a copy of %s, which only %s's build made. Have "
                         "`build` make it each time, or build inside the tree",
                         title, path, other_title);
    const char *const list = review_changed_build_input(side, is_package_list);
    if (list && (path = products_find_package(side, other)))
        return error_set(error,
                         "%s used %s as %s's build installed it, though %s has "
                         "changed. Have `build` make an environment in the tree; if that package "
                         "is the same for both, name its absolute path under `share`",
                         title, path, other_title, list);
    path = products_find_inherited(side, left);
    return !path || error_set(error, "%s read %s as %s's benchmarks left it. " REMEDY_FOR_STATE,
                              title, path, other_title);
}
