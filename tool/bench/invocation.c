#include "bench/invocation.h"

#include "base/file.h"
#include "base/glob.h"
#include "bench/environment.h"
#include "bench/find_program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How long a process may outlive the command, where no timeout says. */
enum { LINGER_MS = 30000 };

/* An Invocation, and what follows from it. */
typedef struct {
    const Session *session;
    const Invocation *invocation;
    const Benchmark *benchmark;
    Levers levers;
    const char *const *caller; /* the environment */
    char *cwd;                 /* absolute, as we see it */
} Plan;

bool invocation_warms_up(const Benchmark *benchmark)
{
    static const char *const python[] = {"*python*", "*pypy*", "*pytest*", "*.py"};
    if (benchmark->warmup != WARMUP_IF_PYTHON)
        return benchmark->warmup == WARMUP_ALWAYS;
    VEC_EACH (word, &benchmark->command)
        for (size_t i = 0; i < COUNT_OF(python); i++)
            if (glob_match(python[i], basename(*word)))
                return true;
    return false;
}

/* `name` in the real path of `folder`. A link at `name` is kept: it makes a virtual environment. */
static char *in_real_folder(const char *folder, const char *name)
{
    char *const real = realpath(folder, NULL);
    char *const path = real ? file_join(real, name) : NULL;
    free(real);
    return path;
}

static char *search(const char *folders, const char *name)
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

static char *search_as_caller(const Plan *plan, const char *name)
{
    char *const path = search(environment_get(plan->caller, "PATH"), name);
    char *const managed = path ? managers_resolve(path, plan->cwd, plan->caller) : NULL;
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
static char *locate_program(const Plan *plan)
{
    const char *const word = plan->benchmark->command.items[0];
    const bool fixed = plan->levers & LEVER_ARGV;
    if (strchr(word, '/')) {
        if (fixed && *word != '/')
            return NULL;
        char *const written = file_join(plan->cwd, word);
        char *const folder = file_parent(written);
        char *const path = in_real_folder(folder, basename(word));
        free(folder);
        free(written);
        return path;
    }
    if (sets_search_path(plan->benchmark))
        return NULL;
    char *path = search_as_caller(plan, word);
    char *const standard = search(FIXED_SEARCH_PATH, word);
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
    while (!file_path_within(common, to)) {
        char *const parent = file_parent(common);
        free(common);
        common = parent;
        strvec_add(&parts, "..");
    }
    if (!parts.count)
        strvec_add(&parts, ".");
    strvec_add(&parts, "%s", file_path_within(common, to) + 1);
    char *const path = strvec_join_and_free(&parts, "/");
    free(common);
    return path;
}

static void add_command(StrVec *argv, const Plan *plan)
{
    const size_t first = argv->count;
    strvec_extend(argv, &plan->benchmark->command);
    char *const path = locate_program(plan);
    if (!path)
        return;
    const char *const root = plan->session->root;
    const bool relative = plan->levers & LEVER_ARGV && strcmp(root, "/") != 0 &&
                          file_path_within(root, path) && file_path_within(root, plan->cwd) &&
                          !file_is_folder(path);
    free(argv->items[first]);
    argv->items[first] = relative ? relative_path(plan->cwd, path) : mem_strdup(path);
    free(path);
}

/* Valgrind expands % in the name of a file. */
static void add_out_file(StrVec *argv, const Plan *plan)
{
    char *const folder = session_seen_path(plan->session, plan->levers, plan->invocation->dumps);
    char *const escaped = mem_alloc(strlen(folder) + 1, 2);
    char *end = escaped;
    for (const char *at = folder; *at; at++)
        if ((*end++ = *at) == '%')
            *end++ = '%';
    strvec_add(argv, "--callgrind-out-file=%s/%%p", escaped);
    free(escaped);
    free(folder);
}

static void add_plugin_levers(StrVec *argv, const Plan *plan)
{
    if (!(plan->levers & PLUGIN_LEVERS))
        return;
    char *const list = levers_text(plan->levers & PLUGIN_LEVERS);
    strvec_add(argv, "--deterministic=%s", list);
    free(list);
    strvec_add(argv, "--seed=%u", plan->invocation->seed);
    if (plan->benchmark->start_time >= 0)
        strvec_add(argv, "--start-time=%" PRId64, plan->benchmark->start_time);
    if (plan->benchmark->cpus)
        strvec_add(argv, "--cpus=%u", plan->benchmark->cpus);
}

static void add_valgrind(StrVec *argv, const Plan *plan)
{
    const char *const launcher = plan->session->install.launcher;
    if (plan->levers & LEVER_LAUNCHER)
        strvec_add(argv, "%s", launcher);
    else
        strvec_add(argv, "%.*svalgrind", (int)(basename(launcher) - launcher), launcher);
    strvec_add(argv, "--tool=irgrind");
    if (plan->levers & LEVER_OPTIONS)
        STRVEC_ADD_ALL(argv, "--command-line-only=yes", "--quiet", "--vgdb=no",
                       "--trace-children=yes");
    add_out_file(argv, plan);
    strvec_add(argv, "--combine-dumps=no");
    strvec_add(argv, "--record=%s", plan->invocation->step == STEP_PROFILE ? "stacks" : "flat");
    strvec_add(argv, "--defer-lines=yes");
    add_plugin_levers(argv, plan);
    if (plan->benchmark->collect_requests)
        strvec_add(argv, "--collect-atstart=no");
    VEC_EACH (pattern, &plan->benchmark->collect)
        strvec_add(argv, "--collect-in=%s", *pattern);
    strvec_add(argv, "--");
}

/* Each digit of a pid costs a program that formats it. A fresh container's start at 1, and on most
 * machines they keep five digits for long, or for ever. */
enum { LEAST_PID = 10000 };

static bool launch(Process *process, const Plan *plan, const char *input, Error *error)
{
    const Invocation *const invocation = plan->invocation;
    const bool is_setup = invocation->step == STEP_SETUP;
    const bool counted = invocation->step >= STEP_PROFILE;
    StrVec environment =
        environment_build(plan->caller, &plan->benchmark->environment, is_setup ? 0 : plan->levers);
    StrVec argv = {0};
    if (counted) {
        environment_set(&environment, "VALGRIND_LIB", plan->session->install.library);
        add_valgrind(&argv, plan);
    }
    if (!is_setup)
        add_command(&argv, plan);
    const char *const shell[] = {"/bin/sh", "-ec", plan->benchmark->setup, NULL};
    /* Never our standard output, which may carry a report. */
    const char *const output = plan->levers & LEVER_STDOUT || !counted ? invocation->output : NULL;

    char *const cwd = session_seen_path(plan->session, plan->levers, plan->cwd);
    const Launch command = {
        .argv = is_setup ? shell : (const char *const *)argv.items,
        .envp = (const char *const *)environment.items,
        .cwd = cwd,
        .fixed_root = plan->levers & LEVER_DIRECTORY ? plan->session->root : NULL,
        .least_pid = counted && plan->levers & LEVER_PIDS ? LEAST_PID : 0,
        .input = input || plan->levers & LEVER_STDIN || !counted ? input : "-",
        .output = is_setup ? invocation->errors : output,
        .errors = invocation->errors,
        .timeout_ms = plan->benchmark->timeout_ms,
        .linger_ms = counted ? LINGER_MS : 0,
        .cpus = plan->session->options->cpus,
    };
    const bool started = process_start(process, &command, error);
    free(cwd);
    strvec_free(&argv);
    strvec_free(&environment);
    return started;
}

/* A pipe would give short reads, and opening one may never return. */
static bool check_input(const char *path, Error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_errno(error, "cannot read its stdin %s", path);
    return S_ISREG(status.st_mode) || S_ISCHR(status.st_mode) ||
           error_set(error, "cannot read its stdin %s, which is not a file", path);
}

bool invocation_start(Process *process, const Session *session, const Invocation *invocation,
                      Error *error)
{
    const Benchmark *const benchmark = invocation->benchmark;
    const char *const *const caller = session->options->envp;
    unlink(invocation->output);
    unlink(invocation->errors);

    char *const cwd = suite_cwd(session->suite, benchmark);
    const Plan plan = {
        .session = session,
        .invocation = invocation,
        .benchmark = benchmark,
        .levers = benchmark->levers & session->allowed,
        .caller = caller ? caller : (const char *const *)environ,
        .cwd = realpath(cwd, NULL),
    };
    bool ok = plan.cwd || error_errno(error, "cannot enter its cwd %s", cwd);
    const bool has_input = ok && benchmark->input && invocation->step != STEP_SETUP;
    char *const input = has_input ? file_join(plan.cwd, benchmark->input) : NULL;
    ok = ok && (!input || check_input(input, error)) && launch(process, &plan, input, error);
    free(input);
    free(plan.cwd);
    free(cwd);
    return ok;
}
