#include "history/installed_copies.h"

#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

#define REMEDY                                                                              \
    "Have `build` make it, and the benchmark use that. If it is another program, name its " \
    "absolute path under `share`"

/* Whether the file is there before the build, is the same for both sides, and is not meant to be.
 */
static bool is_foreign(const Review *review, const char *path)
{
    const char *const relative = review_relative(review, path);
    return !(relative && tree_find(review->tree, relative)) && !review_has_written(review, path) &&
           !file_path_within_any(&review->workspace->shared, path) && file_exists(path) &&
           (!relative || review_is_shared(review, path));
}

/* What follows the innermost folder of installed packages in `path`, or NULL. */
static const char *package_path(const char *path)
{
    static const char *const folders[] = {"/site-packages/", "/dist-packages/", "/node_modules/"};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        for (const char *at = rest ? rest : path; (at = strstr(at, folders[i])); at++)
            rest = at + strlen(folders[i]);
    return rest;
}

static bool is_unused(const Review *review, const FileUses *uses, const char *relative)
{
    char *const path = file_join(review->workspace->tree, relative);
    const bool unused = !file_uses_of(uses, path);
    free(path);
    return unused;
}

/* The project's own source for an installed module: a changed file, or the top of a package. */
static const char *find_source(const Review *review, const char *module)
{
    static const char *const roots[] = {"", "src/", "lib/", "python/"};
    const TreeFile *top = NULL;
    for (size_t i = 0; !top && i < COUNT_OF(roots) && ends_with(module, "/__init__.py"); i++) {
        char *const path = mem_printf("%s%s", roots[i], module);
        top = tree_find(review->tree, path);
        free(path);
    }
    VEC_EACH (path, review->changed) {
        const size_t before = strlen(*path) - strlen(module);
        if (ends_with(*path, module) && (!before || (*path)[before - 1] == '/'))
            return *path;
    }
    return top ? top->path : NULL;
}

/* The length of a library's name without its version, or 0 for any other file. */
static size_t library_stem(const char *name)
{
    const char *const suffix = strstr(name, ".so");
    return suffix && (!suffix[3] || suffix[3] == '.') ? (size_t)(suffix + 3 - name) : 0;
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

/* A program or library of that name which the build made, or else NULL. Also NULL if one was used.
 */
static const char *find_built(const Review *review, const FileUses *uses, const char *path)
{
    const char *built = NULL;
    VEC_EACH (file, &review->all.list) {
        if (!(file->use & USE_WRITE) || !review_relative(review, file->path) ||
            !is_namesake(path, file->path))
            continue;
        if (file_uses_of(uses, file->path) & USE_READ)
            return NULL;
        built = review_relative(review, file->path);
    }
    return built;
}

static const char *find_changed_script(const Review *review, const char *path)
{
    const char *found = NULL;
    VEC_EACH (relative, review->changed) {
        char *const script = file_join(review->workspace->tree, *relative);
        found = is_namesake(path, script) ? *relative : found;
        free(script);
    }
    return found;
}

static bool runs_own_program(const Review *review, const FileUses *uses)
{
    VEC_EACH (file, &uses->list)
        if (file->use & USE_RUN && review_has_written(review, file->path))
            return true;
    return false;
}

static bool check_file(const Review *review, const FileUses *uses, const FileUse *file,
                       Error *error)
{
    const char *const path = file->path, *const module = package_path(path);
    const bool is_code = file->use & USE_RUN ? !runs_own_program(review, uses)
                                             : file->use & USE_READ && library_stem(basename(path));
    if (!(module || is_code) || !is_foreign(review, path) || file_is_folder(path))
        return true;
    const char *own = module ? find_source(review, module) : NULL;
    own = own || !is_code ? own : find_built(review, uses, path);
    own = own || !is_code ? own : find_changed_script(review, path);
    const char *const relative = review_relative(review, path), *const name =
                                                                    relative ? relative : path;
    if (own && is_unused(review, uses, own))
        return error_set(
            error,
            "used %s in place of the project's %s, so both sides would run the same code. %s", name,
            own, relative ? "Have `build` install it" : REMEDY);

    char *const original = workspace_in_checkout(review->workspace, path);
    const bool is_unbuilt = is_code && original && !module && !review->workspace->suite.build &&
                            !file_path_within_any(&review->workspace->tools, original) &&
                            !strstr(path, "venv/");
    free(original);
    return !is_unbuilt ||
           error_set(
               error,
               "ran %s, which is shared, so both sides would run the same code. Add the `build` "
               "that makes it; if it is not made from this repository, write `build: \":\"`",
               name);
}

bool installed_copies_check(const Review *review, const FileUses *uses, Error *error)
{
    bool ok = true;
    VEC_EACH (file, &uses->list)
        ok = ok &&
             (!review->changed || !review->changed->count || check_file(review, uses, file, error));
    return ok;
}

bool installed_copies_check_sources(const Review *review, const Results *results, Error *error)
{
    const Workspace *const workspace = review->workspace;
    bool ok = true;
    VEC_EACH (function, &results->functions.list) {
        const char *const rest = file_path_within(workspace->checkout.top, function->file);
        const char *const source = rest && *rest ? rest + 1 : function->file;
        if (!ok || !strvec_contains_sorted(review->changed, source))
            continue;
        char *const object = file_join(workspace->tree, function->object);
        ok = !is_foreign(review, object) ||
             error_set(error,
                       "the benchmarks ran %s, which was built from %s before, so both sides would "
                       "run the same code. " REMEDY,
                       function->object, source);
        free(object);
    }
    return ok;
}
