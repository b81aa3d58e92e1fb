#include "bench/find_program.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/environment.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_MS = 30000 };

/* A version manager puts a script in a program's place. Counting that would add a dozen processes,
 * and their noise, to a benchmark. Each keeps its shims in NAME/shims or .NAME/shims, and answers
 * `NAME which PROGRAM`. */
static const char *manager_in(const char *home)
{
    static const char *const managers[] = {"pyenv", "rbenv", "nodenv", "plenv", "asdf", "mise"};
    const char *const name = basename(home);
    for (size_t i = 0; i < COUNT_OF(managers); i++)
        if (strcmp(name + (*name == '.'), managers[i]) == 0)
            return managers[i];
    return NULL;
}

/* The program that the shim at the absolute `path` would start, for free(). NULL if `path` is no
 * shim, or if its manager does not say. */
static char *resolve_shim(const char *path, const char *cwd, const char *const *envp)
{
    char *const folder = path_parent(path);
    char *const home = path_parent(folder);
    const char *const manager = strcmp(basename(folder), "shims") == 0 ? manager_in(home) : NULL;
    char *program = NULL;
    if (manager) {
        char *const own = mem_printf("%s/bin/%s", home, manager);
        const char *const argv[] = {access(own, X_OK) == 0 ? own : manager, "which", basename(path),
                                    NULL};
        Error ignored;
        program = process_capture(
            &(Launch){.argv = argv, .envp = envp, .cwd = cwd, .timeout_ms = TIMEOUT_MS}, &ignored);
        free(own);
    }
    free(home);
    free(folder);
    if (program && *program == '/' && access(program, X_OK) == 0)
        return program;
    free(program);
    return NULL;
}

/* `name` in the real path of `folder`. A link at `name` is kept: it makes a virtual environment. */
static char *in_real_folder(const char *folder, const char *name)
{
    char *const real = realpath(folder, NULL);
    char *const path = real ? path_join(real, name) : NULL;
    free(real);
    return path;
}

static char *search_path(const char *folders, const char *name)
{
    char *const list = mem_strdup(folders ? folders : "");
    char *path = NULL;
    for (char *rest = list, *folder; !path && (folder = strsep(&rest, ":"));) {
        path = in_real_folder(folder, name);
        if (path && (access(path, X_OK) != 0 || file_is_folder(path))) {
            free(path);
            path = NULL;
        }
    }
    free(list);
    return path;
}

static char *search_as_caller(const ProgramSearch *search, const char *name)
{
    char *const path = search_path(environment_get(search->caller, "PATH"), name);
    char *const managed = path ? resolve_shim(path, search->cwd, search->caller) : NULL;
    if (!managed)
        return path;
    free(path);
    return managed;
}

static bool sets_search_path(const Benchmark *benchmark)
{
    return environment_get((const char *const *)benchmark->environment.items, "PATH") != NULL;
}

/* The absolute path of the program that the caller would get, or NULL to keep it as written. */
static char *locate_program(const ProgramSearch *search)
{
    const char *const word = search->benchmark->command.items[0];
    const bool fixed = search->pins_argv;
    if (strchr(word, '/')) {
        if (fixed && *word != '/')
            return NULL;
        char *const written = path_join(search->cwd, word);
        char *const folder = path_parent(written);
        char *const path = in_real_folder(folder, basename(word));
        free(folder);
        free(written);
        return path;
    }
    if (sets_search_path(search->benchmark))
        return NULL;
    char *path = search_as_caller(search, word);
    char *const standard = search_path(FIXED_SEARCH_PATH, word);
    if (fixed && path && standard && strcmp(path, standard) == 0) {
        free(path);
        path = NULL;
    }
    free(standard);
    return path;
}

static char *relative_path(const char *from, const char *to)
{
    char *common = mem_strdup(from);
    StrVec parts = {0};
    while (!path_within(common, to)) {
        char *const parent = path_parent(common);
        free(common);
        common = parent;
        strvec_add(&parts, "..");
    }
    if (!parts.count)
        strvec_add(&parts, ".");
    strvec_add(&parts, "%s", path_within(common, to) + 1);
    char *const path = strvec_join_and_free(&parts, "/");
    free(common);
    return path;
}

char *find_program(const ProgramSearch *search)
{
    char *const path = locate_program(search);
    if (!path)
        return mem_strdup(search->benchmark->command.items[0]);
    const bool is_in_project = strcmp(search->root, "/") != 0 && path_within(search->root, path) &&
                               path_within(search->root, search->cwd);
    if (!search->pins_argv || !is_in_project || file_is_folder(path))
        return path;
    char *const relative = relative_path(search->cwd, path);
    free(path);
    return relative;
}
