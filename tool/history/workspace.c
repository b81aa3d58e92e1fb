#include "history/workspace.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/environment.h"
#include "os/process.h"
#include "suite/yaml_file.h"

#include <unistd.h>

#define COMPILE_CACHE "irgrind-compiled" /* in the cache, which may be a folder of the user's */

char *workspace_in_copy(const Workspace *workspace, const char *path)
{
    return path_rebase(path, workspace->checkout.top, workspace->tree);
}

char *workspace_in_checkout(const Workspace *workspace, const char *path)
{
    return path_rebase(path, workspace->tree, workspace->checkout.top);
}

bool workspace_goes_on(const Workspace *workspace, Error *error)
{
    return !runner_is_interrupted(&workspace->options->run) || error_set(error, "interrupted");
}

void workspace_announce(const Workspace *workspace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const stage = mem_vprintf(format, arguments);
    va_end(arguments);
    runner_report(&workspace->options->run, (Progress){.stage = stage});
    free(stage);
}

static Substitution substitution_of(const Workspace *workspace)
{
    return (Substitution){workspace->tree, workspace->checkout.top, workspace->hidden};
}

RunOptions workspace_run_options(const Workspace *workspace)
{
    RunOptions run = workspace->options->run;
    run.root = workspace->tree;
    run.substitution = workspace->substitutes ? substitution_of(workspace) : (Substitution){0};
    run.envp = (const char *const *)workspace->environment.items;
    run.reference = &workspace->suite;
    return run;
}

static bool can_substitute(const Workspace *workspace)
{
    const char *const top = workspace->checkout.top, *const home = getenv("HOME");
    Error refused; /* the directory lever warns of that */
    return workspace->suite.levers & ~workspace->options->run.levers_off & LEVER_DIRECTORY &&
           !path_within(top, workspace->workdir.folder) && !(home && path_within(top, home)) &&
           process_can_isolate((Launch){.view = {.substitution = substitution_of(workspace)}},
                               &refused);
}

/* A link at the end stays, as it is the thing that is named. NULL if there is no such file. */
static char *locate(const Suite *suite, const char *written)
{
    char *const path = path_join(suite->folder, written), *const folder = path_parent(path);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    char target;
    const bool is_link = readlink(path, &target, 1) > 0;
    char *const real = realpath(is_link ? folder : path, NULL);
    char *const located =
        real && is_link ? path_join(real, basename(path)) : mem_strdup_optional(real);
    free(real);
    free(folder);
    free(path);
    return located;
}

static bool locate_all(const Workspace *workspace, const char *key, const StrVec *written,
                       StrVec *paths, Error *error)
{
    VEC_EACH (name, written) {
        char *const path = locate(&workspace->suite, *name);
        if (!path && **name == '/' && !path_within(workspace->checkout.top, *name) &&
            paths == &workspace->shared)
            continue; /* it only says that both sides may use it, on the machines that have it */
        if (!path)
            return error_set(error, "`%s` names %s, which is not in %s", key, *name,
                             workspace->suite.folder);
        strvec_add_once(paths, path);
        const bool is_all = path_within(path, workspace->checkout.top);
        free(path);
        if (is_all)
            return error_set(
                error, "`%s` names %s, the whole checkout, which would leave nothing to compare",
                key, *name);
    }
    return true;
}

static bool find_named_paths(Workspace *workspace, Error *error)
{
    const char *const top = workspace->checkout.top;
    if (!locate_all(workspace, "overlay", &workspace->suite.overlay, &workspace->overlay, error) ||
        !locate_all(workspace, "share", &workspace->suite.share, &workspace->shared, error))
        return false;
    VEC_EACH (path, &workspace->overlay)
        if (!path_within(top, *path))
            return error_set(error, "`overlay` names %s, which is outside the checkout", *path);
    for (size_t i = 0, count = workspace->shared.count; i < count; i++) {
        char *const target = realpath(workspace->shared.items[i], NULL);
        if (path_within(top, workspace->shared.items[i]))
            strvec_add(&workspace->copied, "%s", workspace->shared.items[i]);
        else if (target) /* files are known by where their links lead */
            strvec_add_once(&workspace->shared, target);
        free(target);
    }
    return true;
}

/* A copy that stands in for the checkout needs the tools that are in there, but can do without
 * their caches. */
static void add_tool(Workspace *workspace, const char *folder, bool is_cache)
{
    char *const path = folder && *folder == '/' ? realpath(folder, NULL) : NULL;
    StrVec tracked = {0};
    Error ignored;
    if (path && path_within(workspace->checkout.top, path) &&
        git_list_tracked(&workspace->checkout, path, &tracked, &ignored) && !tracked.count) {
        strvec_add_once(&workspace->tools, path);
        if (workspace->substitutes && !is_cache)
            strvec_add_once(&workspace->copied, path);
    }
    strvec_free(&tracked);
    free(path);
}

static void find_tools(Workspace *workspace)
{
    static const char *const homes[] = {
        "VIRTUAL_ENV", "CONDA_PREFIX", "CARGO_HOME", "RUSTUP_HOME",      "GOROOT",
        "GOPATH",      "GOMODCACHE",   "JAVA_HOME",  "GRADLE_USER_HOME", "HOME"};
    static const char *const caches[] = {"XDG_CACHE_HOME",   "CCACHE_DIR",       "SCCACHE_DIR",
                                         "GOCACHE",          "PIP_CACHE_DIR",    "UV_CACHE_DIR",
                                         "npm_config_cache", "CARGO_TARGET_DIR", "TMPDIR"};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        add_tool(workspace, getenv(homes[i]), false);
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        add_tool(workspace, getenv(caches[i]), true);
    StrVec search = {0};
    strvec_split(&search, getenv("PATH"), ":");
    VEC_EACH (folder, &search) {
        char *const parent = path_parent(*folder);
        if (file_is_in(parent, "pyvenv.cfg") || file_is_in(parent, "conda-meta") ||
            ends_with(parent, "/node_modules"))
            add_tool(workspace, parent, false);
        free(parent);
    }
    strvec_free(&search);
}

/* We look for a benchmark's program ourselves, and so do not see the copy at the checkout's path.
 */
static void move_search_path(Workspace *workspace)
{
    char *const list = mem_strdup_optional(getenv("PATH"));
    StrVec folders = {0};
    for (char *rest = list, *folder; (folder = strsep(&rest, ":"));) {
        char *const real = *folder == '/' ? realpath(folder, NULL) : NULL;
        const char *const path = real ? real : folder;
        const bool stays = !workspace->substitutes && path_within_any(&workspace->tools, path);
        char *const moved = stays ? NULL : workspace_in_copy(workspace, path);
        strvec_add(&folders, "%s", moved ? moved : folder);
        if (moved)
            strvec_add(&workspace->moved_search, "%s", moved);
        free(moved);
        free(real);
    }
    char *const joined = strvec_join_and_free(&folders, ":");
    workspace->environment = strvec_copy(&workspace->checkout.environment);
    if (list)
        environment_set(&workspace->environment, "PATH", joined);
    /* A shell would keep ours, as the checkout's path leads to the copy too. */
    environment_set(&workspace->environment, "PWD", workspace->tree);
    free(joined);
    free(list);
}

static void exclude(Checkout *checkout, const char *folder)
{
    char *const absolute = folder ? realpath(folder, NULL) : NULL;
    if (absolute && !path_within(absolute, checkout->top))
        strvec_add(&checkout->excluded, "%s", absolute);
    free(absolute);
}

static bool read_suite(Workspace *workspace, Error *error)
{
    const char *const path = workspace->options->suite_path;
    if (!suite_load(&workspace->suite, path, error) ||
        !selection_check(&workspace->suite, &workspace->options->run, error) ||
        !(workspace->suite_text =
              file_read(path, YAML_FILE_MAX_SIZE, &workspace->suite_size, error)))
        return false;
    workspace->suite_path = path_join(workspace->suite.folder, basename(path));
    return workspace->suite_size ||
           error_set(error,
                     "counting commits needs the suite in a file of the checkout, not a pipe");
}

/* The cache's folder is made now, so that it can be left out of the working tree. */
static char *locate_compile_cache(const char *cache)
{
    Error unwritable;
    char *const real =
        cache && file_make_folders(cache, &unwritable) ? realpath(cache, NULL) : NULL;
    char *const folder = real ? path_join(real, COMPILE_CACHE) : NULL;
    free(real);
    return folder;
}

bool workspace_open(Workspace *workspace, const WorkspaceOptions *options, Error *error)
{
    *workspace = (Workspace){.options = options, .traces = true};
    Checkout *const checkout = &workspace->checkout;
    if (!read_suite(workspace, error) || !install_locate(&workspace->install, error) ||
        !workdir_open(&workspace->workdir, error) ||
        !git_open(checkout, workspace->suite.folder, options->run.interrupt, error))
        return false;
    if (!path_within(checkout->top, workspace->suite.folder))
        return error_set(error, "%s is outside its checkout, %s", options->suite_path,
                         checkout->top);
    workspace->tree = path_join(workspace->workdir.folder, "tree");
    checkout->scratch = workspace->scratch =
        path_join(workspace->workdir.folder, WORKSPACE_SCRATCH);
    checkout->hidden = workspace->hidden = path_join(workspace->scratch, "checkout");
    workspace->compiled = locate_compile_cache(options->cache);
    exclude(checkout, workspace->workdir.folder);
    exclude(checkout, options->cache);
    VEC_EACH (folder, &options->outputs)
        exclude(checkout, *folder);
    if (!file_make_folders(workspace->tree, error) ||
        !file_make_folders(workspace->hidden, error) || !find_named_paths(workspace, error))
        return false;
    workspace->substitutes = can_substitute(workspace);
    find_tools(workspace);
    move_search_path(workspace);
    return true;
}

void workspace_close(Workspace *workspace)
{
    if (workspace->compiled)
        compile_cache_trim(workspace->compiled);
    free(workspace->compiled);
    git_close(&workspace->checkout);
    workdir_close(&workspace->workdir);
    suite_free(&workspace->suite);
    free(workspace->suite_text);
    free(workspace->suite_path);
    free(workspace->tree);
    free(workspace->scratch);
    free(workspace->hidden);
    strvec_free(&workspace->environment);
    strvec_free(&workspace->moved_search);
    strvec_free(&workspace->overlay);
    strvec_free(&workspace->shared);
    strvec_free(&workspace->tools);
    strvec_free(&workspace->copied);
    *workspace = (Workspace){0};
}
