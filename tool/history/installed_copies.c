#include "history/installed_copies.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file_kinds.h"
#include "os/file_state.h"

#include <sys/stat.h>
#include <unistd.h>

#define CONSEQUENCE "so both sides would run the same code"
#define REMEDY                                                                                  \
    "Use the project's by a relative path, or have `build` install it; a base with another "    \
    "`build` needs the suite file under `overlay`. If it is no copy of this project, name its " \
    "absolute path under `share`"

enum { MAX_SEARCHED = 256 << 20 };

/* One file that a command used. Each rule below gives the project's own file that it stands in for,
 * as from the top, or NULL. */
typedef struct {
    const Review *review;
    const FileUses *uses;        /* of that command */
    const json_t *node_packages; /* see find_node_packages */
    const char *path;
} Suspect;

/* Whether the file was there before this side's build, and is not declared to be the same for both.
 */
static bool is_foreign(const Review *review, const char *path)
{
    const char *const relative = review_relative(review, path);
    return !(relative && tree_find(review->tree, relative)) && !review_has_written(review, path) &&
           !path_within_any(&review->workspace->shared, path) && !is_bookkeeping(path) &&
           file_is_regular(path) && (!relative || review_is_shared(review, path));
}

/* Using the project's own file as well shows that the other is meant. */
static const char *unless_used(const Suspect *suspect, const char *own)
{
    return own && review_use_of(suspect->review, suspect->uses, own) & USE_READ ? NULL : own;
}

/* Where a project keeps the top of what it installs. Further in, the name is a part of another. */
static bool is_install_root(const char *path, size_t length)
{
    char *const folder = mem_printf("/%.*s", (int)length, path);
    const bool is_root = !length || ends_with(folder, "/src/") || ends_with(folder, "/packages/") ||
                         strcmp(folder, "/lib/") == 0 || strcmp(folder, "/python/") == 0;
    free(folder);
    return is_root;
}

/* The folders of the project's Node packages, as from the top, by the packages' names. */
static json_t *find_node_packages(const Review *review)
{
    json_t *const folders = json_object();
    VEC_EACH (file, &review->tree->files) {
        const char *const name = basename(file->path);
        if (strcmp(name, "package.json") != 0 || package_path(file->path))
            continue;
        char *const path = path_join(review->workspace->tree, file->path);
        json_t *const manifest = json_load_file(path, 0, NULL);
        const char *const package = json_string_value(json_object_get(manifest, "name"));
        if (package)
            json_object_set_new(folders, package,
                                json_stringn(file->path, (size_t)(name - file->path)));
        json_decref(manifest);
        free(path);
    }
    return folders;
}

/* For a module of a Node package that is one of the project's: the project's file for it, or if
 * that is made by a build and not used, a source that changed. */
static const char *by_node_package(const Suspect *suspect, const char *module)
{
    const Review *const review = suspect->review;
    const char *const slash = strchr(module, '/');
    const char *const rest = slash && *module == '@' ? strchr(slash + 1, '/') : slash;
    char *const package =
        rest && is_source_name(rest) ? mem_strndup(module, (size_t)(rest - module)) : NULL;
    const char *const folder = json_string_value(json_object_get(suspect->node_packages, package));
    free(package);
    if (!folder)
        return NULL;
    char *const counterpart = mem_printf("%s%s", folder, rest + 1);
    const TreeFile *const file = tree_find(review->tree, counterpart);
    const char *own = file ? file->path : NULL;
    VEC_EACH (path, review->changed)
        if (!own && starts_with(*path, folder) && is_source_name(*path) &&
            !is_benchmark_name(*path) && unless_used(suspect, counterpart))
            own = *path;
    free(counterpart);
    return own;
}

/* An installed module whose source has changed, or one of a package that the project is. */
static const char *by_module_name(const Suspect *suspect)
{
    static const char *const roots[] = {"", "src/", "lib/", "python/"};
    const Review *const review = suspect->review;
    const char *const module = package_path(suspect->path);
    if (!module)
        return NULL;
    const char *const in_package =
        strstr(suspect->path, "/node_modules/") ? by_node_package(suspect, module) : NULL;
    if (in_package)
        return in_package;
    const TreeFile *own = NULL;
    VEC_EACH (path, review->changed)
        if (!own && ends_with(*path, module) &&
            is_install_root(*path, strlen(*path) - strlen(module)))
            own = tree_find(review->tree, *path);
    for (size_t i = 0; !own && i < COUNT_OF(roots) && ends_with(module, "/__init__.py"); i++) {
        char *const path = mem_printf("%s%s", roots[i], module);
        own = tree_find(review->tree, path);
        free(path);
    }
    return own ? own->path : NULL;
}

static bool is_namesake(const char *path, const char *other)
{
    const char *const name = basename(path), *const other_name = basename(other);
    const size_t stem = library_stem(name);
    if (stem)
        return library_stem(other_name) == stem && memcmp(name, other_name, stem) == 0 &&
               file_exists(other);
    return strcmp(name, other_name) == 0 && access(other, X_OK) == 0 && !file_is_folder(other);
}

/* A program or library with the name of one that the build made, unless one of those is in `used`.
 * One that the build only copied is the same on both sides in any case. */
static const char *by_product_name(const Suspect *suspect, const FileUses *used)
{
    const Review *const review = suspect->review;
    const Use copying = ends_with(suspect->path, ".jar") ? USE_READ : USE_RUN;
    const char *built = NULL;
    VEC_EACH (file, &review->all.list) {
        if (!(file->use & USE_WRITE) || !review_relative(review, file->path) ||
            !is_namesake(suspect->path, file->path))
            continue;
        if (file_uses_of(used, file->path) & USE_READ ||
            (file_uses_of(&review->built, suspect->path) & copying &&
             files_have_same_contents(suspect->path, file->path)))
            return NULL;
        built = review_relative(review, file->path);
    }
    return built;
}

/* Whether the file's contents were ever committed, or are those that the working tree has at
 * `relative`. */
static bool is_version_of(const Suspect *suspect, const char *relative)
{
    const Checkout *const checkout = &suspect->review->workspace->checkout;
    char *const working = path_join(checkout->top, relative);
    Error absent;
    char *const blob =
        git_output(checkout,
                   (GitCommand){checkout->top, .words = GIT_WORDS("hash-object", "--no-filters",
                                                                  "--", suspect->path)},
                   &absent);
    struct stat status;
    const bool is_version =
        stat(suspect->path, &status) == 0 && status.st_size &&
        (files_have_same_contents(suspect->path, working) ||
         (blob &&
          git_run(checkout, (GitCommand){checkout->top, .words = GIT_WORDS("cat-file", "-e", blob)},
                  &absent)));
    free(blob);
    free(working);
    return is_version;
}

/* Whether the same #include finds it and the project's public header, whatever release it is of. */
static bool is_included_alike(const char *path, const char *relative)
{
    const char *const folder = strstr(relative, "include/");
    return folder && !is_of_system(path) && ends_with(path, folder + strlen("include"));
}

/* A file with the name of one that changed and is not used: an installed script or header, one that
 * an earlier side generated, or some version of it. */
static const char *by_changed_name(const Suspect *suspect, bool is_run)
{
    const Review *const review = suspect->review;
    const char *found = NULL;
    VEC_EACH (relative, review->changed) {
        if (found || strcmp(basename(*relative), basename(suspect->path)) != 0 ||
            !unless_used(suspect, *relative) || ends_with(*relative, "/__init__.py"))
            continue;
        char *const own = path_join(review->workspace->tree, *relative);
        if ((is_run && is_namesake(suspect->path, own)) ||
            is_included_alike(suspect->path, *relative) ||
            (is_expired(suspect->path) && tree_find(review->tree, *relative)) ||
            is_version_of(suspect, *relative))
            found = *relative;
        free(own);
    }
    return found;
}

/* The same file in another clone or worktree, which has the suite file too, or one that changed. */
static const char *by_checkout(const Suspect *suspect)
{
    const Review *const review = suspect->review;
    const char *const suite =
        path_below(review->workspace->checkout.top, review->workspace->suite_path);
    const TreeFile *found = NULL;
    for (const char *slash = suspect->path; !found && (slash = strchr(slash + 1, '/'));) {
        const TreeFile *const file = tree_find(review->tree, slash + 1);
        char *const top = mem_strndup(suspect->path, (size_t)(slash - suspect->path));
        if (file && file_is_in(top, ".git") &&
            (file_is_in(top, suite) || strvec_contains_sorted(review->changed, file->path)))
            found = file;
        free(top);
    }
    return found ? found->path : NULL;
}

/* Shared code whose symbols name a changed source file that this side never read. Such names recur
 * too often to say anything of other code. */
static const char *by_symbol(const Suspect *suspect)
{
    const Review *const review = suspect->review;
    if (!review_relative(review, suspect->path) || package_path(suspect->path) ||
        !is_object_code(suspect->path))
        return NULL;
    const char *found = NULL;
    char *contents = NULL;
    size_t size = 0;
    Error too_large;
    VEC_EACH (relative, review->changed) {
        if (found || !is_source_name(*relative) || !tree_find(review->tree, *relative) ||
            review_use_of(review, &review->all, *relative) & USE_READ)
            continue;
        if (!contents && !(contents = file_read(suspect->path, MAX_SEARCHED, &size, &too_large)))
            return NULL;
        char *const symbol = mem_printf("/%s", basename(*relative));
        const size_t length = strlen(symbol) + 1;
        *symbol = '\0';
        found = memmem(contents, size, symbol, length) ? *relative : NULL;
        free(symbol);
    }
    free(contents);
    return found;
}

static bool mentions(const char *path, const char *bytes, size_t length)
{
    size_t size = 0;
    Error too_large;
    char *const contents = file_read(path, MAX_SEARCHED, &size, &too_large);
    const bool found = !contents || memmem(contents, size, bytes, length);
    free(contents);
    return found;
}

/* Whether it is a program or library that may be the one under test. Beside a program that this
 * side made, other programs only drive that, and so do the libraries that it does not ask for. */
static bool may_be_under_test(const Review *review, const FileUses *uses, const FileUse *file)
{
    const char *const name = basename(file->path);
    const size_t stem = library_stem(name);
    if (!(file->use & USE_RUN) && !(file->use & USE_READ && stem))
        return false;
    bool runs_own = false;
    VEC_EACH (own, &uses->list) {
        if (!(own->use & USE_RUN) || !review_has_written(review, own->path))
            continue;
        if (stem && mentions(own->path, name, stem + strlen(".s")))
            return true;
        runs_own = true;
    }
    return !runs_own;
}

/* As by an install that copies only what has changed. */
static bool was_found_up_to_date(const Suspect *suspect, const char *relative)
{
    const Review *const review = suspect->review;
    char *const own = path_join(review->workspace->tree, relative);
    const bool is_current = file_uses_of(&review->built, suspect->path) &&
                            file_uses_of(&review->built, own) &&
                            files_have_same_contents(suspect->path, own);
    free(own);
    return is_current;
}

static const char *original_for_benchmark(const Suspect *suspect, bool is_code)
{
    const char *own = unless_used(suspect, by_module_name(suspect));
    if (own && was_found_up_to_date(suspect, own))
        return NULL;
    own = own ? own : by_changed_name(suspect, is_code);
    own = own ? own : unless_used(suspect, by_checkout(suspect));
    own = own || !is_code ? own : by_product_name(suspect, suspect->uses);
    return own || !is_code ? own : by_symbol(suspect);
}

/* A build's tools may well be an earlier release of the project. Only what it compiles or links
 * goes into the benchmarks. It reads its own archives in any case, to index them. */
static const char *original_for_build(const Suspect *suspect, Use use)
{
    const char *const path = suspect->path;
    if (!(use & USE_READ) || use & USE_RUN || package_path(path))
        return NULL;
    if (is_source_name(path)) {
        const char *const own = by_changed_name(suspect, false);
        return own ? own : unless_used(suspect, by_checkout(suspect));
    }
    if (!ends_with(path, ".a") && !ends_with(path, ".o"))
        return NULL;
    const char *const own = is_of_system(path) ? NULL : by_product_name(suspect, &(FileUses){0});
    return own ? own : by_symbol(suspect);
}

/* An untracked program in the checkout, which the build has passed over. */
static bool is_leftover(const Review *review, const FileUse *file)
{
    const char *const relative = review_relative(review, file->path);
    return file->use & USE_RUN && relative && tree_find(review->tree, relative) &&
           !tree_find(review->other, relative) && is_expired(file->path);
}

static bool check_file(const Suspect *suspect, const FileUse *file, bool counted, Error *error)
{
    const Review *const review = suspect->review;
    const char *const path = file->path;
    if (counted && is_leftover(review, file))
        return error_set(error,
                         "ran %s, which is not tracked, as an earlier build left it. Have `build` "
                         "make it; if it is not made of this project, name it under `overlay`",
                         review_relative(review, path));
    if (!is_foreign(review, path))
        return true;
    const bool is_code = counted && may_be_under_test(review, suspect->uses, file);
    const char *const own =
        counted ? original_for_benchmark(suspect, is_code) : original_for_build(suspect, file->use);
    const char *const relative = review_relative(review, path);
    if (own && relative)
        return error_set(error,
                         "used the shared %s in place of the project's %s, " CONSEQUENCE
                         ". Have `build` make it",
                         relative, own);
    if (own)
        return error_set(error, "used %s in place of the project's %s, " CONSEQUENCE ". " REMEDY,
                         path, own);

    if ((is_code || (counted && is_source_name(path))) && !relative && is_expired(path))
        return error_set(
            error,
            "ran %s as an earlier run left it, perhaps of other sources. Have `build` make it each "
            "time; if it is not made of this project, name its absolute path under `share`",
            path);

    char *const original = workspace_in_checkout(review->workspace, path);
    const bool is_unbuilt =
        (is_code || (counted && file->use & USE_READ && is_source_name(path))) && original &&
        !package_path(path) && !review->workspace->suite.build &&
        !path_within_any(&review->workspace->tools, original) && !strstr(path, "venv/");
    free(original);
    return !is_unbuilt || error_set(error,
                                    "ran %s, which is shared, " CONSEQUENCE
                                    ". Add the `build` that makes it; if it is not made from this "
                                    "repository, write `build: \":\"`",
                                    relative);
}

/* Whether it is named as a source's object is: a.o, a.c.o or libx_la-a.o for a.c. */
static bool is_object_of(const char *member, const char *source)
{
    const char *const object = basename(member), *const name = basename(source);
    const size_t stem = strcspn(name, ".") + 1;
    bool matches = strncmp(object, name, stem) == 0;
    for (const char *dash = object; !matches && (dash = strchr(dash, '-'));)
        matches = strncmp(++dash, name, stem) == 0;
    return matches && ends_with(object, ".o");
}

/* `ar` adds to an archive that is there already, so one outside the tree keeps the members of
 * sources that this side does not have. */
static bool check_archive(const Review *review, const FileUse *file, Error *error)
{
    if (!(file->use & USE_WRITE) || !ends_with(file->path, ".a") ||
        review_relative(review, file->path) || !file_is_regular(file->path))
        return true;
    StrVec members = archive_members(file->path);
    bool ok = true;
    VEC_EACH (relative, review->changed) {
        if (!is_source_name(*relative) || tree_has_stem(review->tree, *relative))
            continue;
        VEC_EACH (member, &members)
            if (ok && is_object_of(*member, *relative))
                ok = error_set(error,
                               "left in %s the object of %s, which this side does not have. Have "
                               "`build` remove the archive first, or build inside the tree",
                               file->path, *relative);
    }
    strvec_free(&members);
    return ok;
}

bool installed_copies_check(const Review *review, const FileUses *uses, bool counted, Error *error)
{
    if (!review->changed->count)
        return true;
    json_t *node_packages = NULL;
    bool ok = true;
    VEC_EACH (file, &uses->list) {
        if (!node_packages && counted && strstr(file->path, "/node_modules/"))
            node_packages = find_node_packages(review);
        const Suspect suspect = {review, uses, node_packages, file->path};
        ok = ok && check_file(&suspect, file, counted, error) && check_archive(review, file, error);
    }
    json_decref(node_packages);
    return ok;
}

bool installed_copies_check_sources(const Review *review, const Results *results, Error *error)
{
    const Workspace *const workspace = review->workspace;
    bool ok = true;
    VEC_EACH (function, &results->functions.list) {
        const char *const rest = path_below(workspace->checkout.top, function->file);
        const char *const source = rest ? rest : function->file;
        if (!ok || !strvec_contains_sorted(review->changed, source))
            continue;
        char *const object = path_join(workspace->tree, function->object);
        /* A program of this side's making may have been linked with an old archive. */
        const bool is_unread = review_has_written(review, object) && !review->unseen &&
                               tree_find(review->tree, source) &&
                               !review_use_of(review, &review->all, source);
        const bool is_committed = tree_find(review->tree, function->object) &&
                                  !review_has_written(review, object) &&
                                  !strvec_contains_sorted(review->changed, function->object);
        ok = (!is_foreign(review, object) && !is_unread && !is_committed) ||
             error_set(error,
                       "the benchmarks ran %s, which was built from %s before, " CONSEQUENCE
                       ". " REMEDY,
                       function->object, source);
        free(object);
    }
    return ok;
}
