#include "history/conditions.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "history/leftovers.h"
#include "history/variables.h"
#include "os/file_state.h"
#include "os/process.h"
#include "valgrind/install.h"

#include "config.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

typedef enum {
    KIND_SETTING = 's',
    KIND_TREE = 't',
    KIND_HISTORY = 'h',
    KIND_VARIABLE = 'v',
    KIND_LOOKED = 'l', /* these name a file */
    KIND_READ = 'r',
    KIND_LISTED = 'd',
    KIND_PRODUCT = 'p', /* a file that the side both wrote and read */
    KIND_MADE = 'm',    /* one that it added to its tree, as from the top */
} Kind;

/* Takes `state`, for which NULL stands for an unknown one. */
static void add(Conditions *conditions, Kind kind, const char *name, char *state)
{
    char *const key = mem_printf("%c%s", kind, name);
    bytes_append(conditions, key, strlen(key) + 1);
    bytes_append(conditions, state ? state : "", state ? strlen(state) + 1 : 1);
    free(key);
    free(state);
}

/* The run. */

/* -march=native makes the processor an input of the compiler. */
char *describe_machine(void)
{
    static const char *const keys[] = {"model name", "flags", "CPU part", "Features"};
    struct utsname system = {0};
    struct rlimit stack = {0};
    uname(&system);
    getrlimit(RLIMIT_STACK, &stack);
    const mode_t mask = umask(0);
    umask(mask);
    StrVec parts = {0};
    strvec_add(&parts, "%s %u %u %o %llu", system.release, process_cpu_count(), geteuid(), mask,
               (unsigned long long)stack.rlim_cur);
    Error absent;
    char *const text = file_read("/proc/cpuinfo", SIZE_MAX / 2, NULL, &absent);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (starts_with(line, keys[i]))
                strvec_add(&parts, "%s", line);
    free(text);
    return strvec_join_and_free(&parts, "\n");
}

static char *describe_irgrind(const Install *install)
{
    char *const plugin = path_join(install->library, INSTALL_PLUGIN);
    char *const ours = file_state(install->self, USE_READ), *const its =
                                                                file_state(plugin, USE_READ);
    char *const state = mem_printf("%s %s", ours, its);
    free(its);
    free(ours);
    free(plugin);
    return state;
}

static char *describe_inputs(const Results *results)
{
    StrVec digests = {0};
    VEC_EACH (result, &results->benchmarks) {
        const char *const digest =
            json_string_value(json_object_get(result->definition, "stdin_digest"));
        if (digest)
            strvec_add(&digests, "%s", digest);
    }
    return strvec_join_and_free(&digests, " ");
}

/* These show what our own search for a benchmark's program finds, which no log does. */
static char *describe_programs(const Review *candidate)
{
    StrVec paths = {0};
    VEC_EACH (file, &candidate->counted.list)
        if (file->use & USE_RUN && !review_relative(candidate, file->path) &&
            !review_has_written(candidate, file->path))
            strvec_add(&paths, "%s", file->path);
    VEC_SORT(&paths, compare_strings);
    return strvec_join_and_free(&paths, "\n");
}

/* Whether a build makes a committed file anew goes by times, which are no part of a commit. */
static char *describe_regenerated(const Review *candidate)
{
    StrVec paths = {0};
    VEC_EACH (file, &candidate->all.list) {
        const char *const relative =
            file->use & USE_WRITE ? review_relative(candidate, file->path) : NULL;
        if (relative && tree_find(candidate->tree, relative))
            strvec_add(&paths, "%s", relative);
    }
    VEC_SORT(&paths, compare_strings);
    return strvec_join_and_free(&paths, "\n");
}

Conditions conditions_of_run(const Review *candidate, const Results *results)
{
    const Workspace *const workspace = candidate->workspace;
    const RunOptions *const options = &workspace->options->run;
    Conditions run = {0};
    add(&run, KIND_SETTING, "irgrind", describe_irgrind(&workspace->install));
    add(&run, KIND_SETTING, "the suite file",
        digest_bytes(workspace->suite_text, workspace->suite_size));
    add(&run, KIND_SETTING, "--seeds or --off",
        mem_printf("%u %x", options->seeds, options->levers_off));
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        add(&run, KIND_SETTING, "the fingerprint", mem_strdup(results->fingerprint.fields[field]));
    add(&run, KIND_SETTING, "the processor, the kernel or the user", describe_machine());
    add(&run, KIND_SETTING, "the path of the checkout or of its copy",
        mem_printf("%s %s %d", workspace->suite_path, workspace->tree, workspace->substitutes));
    add(&run, KIND_SETTING, "what is shared", strvec_join(&workspace->copied, "\n"));
    add(&run, KIND_SETTING, "a benchmark's stdin", describe_inputs(results));
    add(&run, KIND_SETTING, "the set of installed programs that the benchmarks run",
        describe_programs(candidate));
    add(&run, KIND_SETTING, "the set of committed files that the build makes anew",
        describe_regenerated(candidate));
    return run;
}

/* A side. */

typedef struct {
    const Workspace *workspace;
    const Tree *tree;
    const char *commit;
} Subject;

/* For free(); NULL if it cannot be told. */
static char *current_state(const Subject *subject, Kind kind, const char *name)
{
    Error unknown;
    switch (kind) {
    case KIND_TREE:
        return tree_digest(subject->tree);
    case KIND_HISTORY:
        return git_digest_history(&subject->workspace->checkout, subject->commit, &unknown);
    case KIND_VARIABLE:
        return variable_state(subject->workspace, name);
    case KIND_LOOKED:
        return file_state(name, USE_LOOK);
    case KIND_READ:
    case KIND_PRODUCT:
        return file_state(name, USE_READ);
    case KIND_LISTED:
        return file_state(name, USE_LIST);
    default:
        return NULL;
    }
}

static void add_current(Conditions *conditions, const Subject *subject, Kind kind, const char *name)
{
    add(conditions, kind, name, current_state(subject, kind, name));
}

/* The folders whose entries the side itself has changed. */
static FileUses written_folders(const Review *side)
{
    FileUses folders = {0};
    VEC_EACH (file, &side->all.list) {
        char *const parent = path_parent(file->path);
        if (file->use & USE_WRITE)
            file_uses_add(&folders, parent, USE_WRITE);
        free(parent);
    }
    return folders;
}

static Kind kind_of(const Review *side, const FileUses *written, const FileUse *file)
{
    if (file->use & USE_LIST)
        return file_uses_of(written, file->path) ? KIND_LOOKED : KIND_LISTED;
    if (review_has_written(side, file->path) && !review_relative(side, file->path))
        return KIND_PRODUCT;
    return file->use & USE_READ ? KIND_READ : KIND_LOOKED;
}

/* Where the file comes from, for free(); NULL if that is the commit, or the side itself. */
static char *find_origin(const Review *side, const FileUse *file)
{
    const Workspace *const workspace = side->workspace;
    char *const original = workspace_in_checkout(workspace, file->path);
    if (original && path_within_any(&workspace->copied, original) &&
        !tree_find(side->working, review_relative(side, file->path)))
        return original;
    free(original);
    return !path_within(workspace->workdir.folder, file->path) &&
                   (file->use & USE_READ || !review_has_written(side, file->path))
               ? mem_strdup(file->path)
               : NULL;
}

Conditions conditions_of_side(const Conditions *run, const Review *side, const char *commit)
{
    const Subject subject = {side->workspace, side->tree, commit};
    Conditions conditions = {0};
    bytes_append(&conditions, run->items, run->count);
    add_current(&conditions, &subject, KIND_TREE, "");
    StrVec variables = variables_that_matter(side->workspace, &side->all);
    VEC_EACH (name, &variables)
        add_current(&conditions, &subject, KIND_VARIABLE, *name);
    strvec_free(&variables);

    FileUses written = written_folders(side);
    bool read_history = false;
    VEC_EACH (file, &side->all.list) {
        const bool is_of_git = strstr(file->path, "/.git/");
        char *const origin = is_of_git ? NULL : find_origin(side, file);
        read_history |= is_of_git && file->use & USE_READ;
        if (origin)
            add_current(&conditions, &subject, kind_of(side, &written, file), origin);
        free(origin);
        const char *const added = is_of_git ? NULL : review_added(side, file->path);
        if (added)
            add(&conditions, KIND_MADE, added, NULL);
    }
    file_uses_free(&written);
    if (read_history)
        add_current(&conditions, &subject, KIND_HISTORY, "");
    return conditions;
}

/* Checking. */

typedef struct {
    Kind kind;
    const char *name, *state;
} Condition;

/* Reads the one at `*at`, and moves past it. False at the end. */
static bool next(const Conditions *conditions, size_t *at, Condition *condition)
{
    const char *const key = conditions->items + *at;
    if (*at >= conditions->count || *at + strlen(key) + 1 >= conditions->count || !*key)
        return false;
    *condition = (Condition){(Kind)*key, key + 1, key + strlen(key) + 1};
    *at += strlen(key) + strlen(condition->state) + 2;
    return true;
}

static char *describe_change(Condition condition)
{
    switch (condition.kind) {
    case KIND_TREE:
        return mem_strdup(
            "its files changed, by `overlay` or the way in which they are checked out");
    case KIND_HISTORY:
        return mem_strdup("its history or tags changed");
    case KIND_VARIABLE:
        return mem_printf("the variable %s changed", condition.name);
    case KIND_MADE:
        return mem_printf("it makes %s, which the working tree has untracked", condition.name);
    default:
        return mem_printf("%s changed", condition.name);
    }
}

char *conditions_find_change(const Conditions *stored, const Conditions *run,
                             const Review *candidate, const Tree *tree, const char *commit)
{
    const Workspace *const workspace = candidate->workspace;
    size_t at = 0;
    Condition then, now;
    for (size_t run_at = 0; next(run, &run_at, &now);)
        if (!next(stored, &at, &then) || strcmp(then.name, now.name) != 0 ||
            strcmp(then.state, now.state) != 0)
            return describe_change(now);

    const Subject subject = {workspace, tree, commit};
    StrVec variables = {0};
    char *change = NULL;
    while (!change && next(stored, &at, &then)) {
        if (then.kind == KIND_MADE) {
            change = leftovers_find(candidate, then.name) ? describe_change(then) : NULL;
            continue;
        }
        /* The commit would make it again, unless the candidate's taking it as it was shows
         * otherwise. */
        if (then.kind == KIND_PRODUCT && (review_has_written(candidate, then.name) ||
                                          !(file_uses_of(&candidate->all, then.name) & USE_READ)))
            continue;
        char *const state = current_state(&subject, then.kind, then.name);
        change = state && strcmp(state, then.state) == 0 ? NULL : describe_change(then);
        if (then.kind == KIND_VARIABLE)
            strvec_add(&variables, "%s", then.name);
        free(state);
    }
    StrVec current = variables_that_matter(workspace, &(FileUses){0});
    VEC_EACH (name, &current)
        if (!change && !strvec_contains_sorted(&variables, *name))
            change = mem_printf("the variable %s was set", *name);
    strvec_free(&current);
    strvec_free(&variables);
    return change;
}
