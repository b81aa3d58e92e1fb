#include "bench/invocation.h"

#include "bench/environment.h"
#include "bench/find_program.h"
#include "bench/time_box.h"
#include "config.h"
#include "valgrind/python.h"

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
    View view;
    const char *const *caller; /* the environment */
    char *cwd;                 /* absolute, as we see it */
    char *audit_log;           /* as the command sees it; or NULL */
} Setting;

bool invocation_warms_up(const Benchmark *benchmark)
{
    return benchmark->warmup == WARMUP_IF_PYTHON ? python_is_named(benchmark->command.items)
                                                 : benchmark->warmup == WARMUP_ALWAYS;
}

/* Not for all Python: each import would search the folder, at a cost that depends on its path. */
static void offer_python_module(StrVec *environment, const Setting *setting)
{
    if (!setting->benchmark->collect_requests ||
        !python_is_named(setting->benchmark->command.items))
        return;
    char *const library = view_hidden_path(&setting->view, setting->session->install.library);
    char *const path = python_path(
        environment_get((const char *const *)environment->items, "PYTHONPATH"), library);
    environment_set(environment, "PYTHONPATH", path);
    free(path);
    free(library);
}

static void add_command(StrVec *argv, const Setting *setting)
{
    const size_t first = argv->count;
    strvec_extend(argv, &setting->benchmark->command);
    free(argv->items[first]);
    argv->items[first] =
        find_program(&(ProgramSearch){setting->benchmark, setting->caller, setting->cwd,
                                      setting->session->root, setting->levers & LEVER_ARGV});
}

/* Valgrind expands % in the name of a file. */
static void add_out_file(StrVec *argv, const Setting *setting)
{
    char *const folder = view_seen_path(&setting->view, setting->invocation->dumps);
    char *const escaped = mem_alloc(strlen(folder) + 1, 2);
    char *end = escaped;
    for (const char *at = folder; *at; at++)
        if ((*end++ = *at) == '%')
            *end++ = '%';
    strvec_add(argv, "--callgrind-out-file=%s/%%p", escaped);
    free(escaped);
    free(folder);
}

static void add_plugin_levers(StrVec *argv, const Setting *setting)
{
    if (!(setting->levers & PLUGIN_LEVERS))
        return;
    char *const list = levers_text(setting->levers & PLUGIN_LEVERS);
    strvec_add(argv, "--deterministic=%s", list);
    free(list);
    strvec_add(argv, "--seed=%u", setting->invocation->seed);
    if (setting->benchmark->start_time >= 0)
        strvec_add(argv, "--start-time=%" PRId64, setting->benchmark->start_time);
    if (setting->invocation->step == STEP_SLOW_CLOCK)
        strvec_add(argv, "--slow-clock=%d", TIME_BOX_SLOWDOWN);
    if (setting->benchmark->cpus)
        strvec_add(argv, "--cpus=%u", setting->benchmark->cpus);
}

/* A trial needs no metric but instructions. */
static void add_recording(StrVec *argv, const Benchmark *benchmark, Step step)
{
    bool has_stacks = step <= STEP_COUNT;
    strvec_add(argv, "--record=%s", has_stacks ? "stacks" : "flat");
    if (!invocation_needs_stacks(benchmark, step))
        strvec_add(argv, "--dump-blocks=no");
    VEC_EACH (option, &benchmark->options)
        if (starts_with(*option, "--record="))
            has_stacks = strcmp(*option, "--record=stacks") == 0;
    if (has_stacks)
        STRVEC_ADD_ALL(argv, benchmark->lacks_steady ? "--steady=no" : "--steady=yes",
                       "--allocations=yes", "--syscalls=yes");
    STRVEC_ADD_ALL(argv, "--host-caches=no", "--simulate-outside=no");
    if (benchmark->simulates_caches && step <= STEP_COUNT)
        strvec_add(argv, "--cache-sim=yes");
    if (benchmark->simulates_branches && step <= STEP_COUNT)
        strvec_add(argv, "--branch-sim=yes");
}

/* Valgrind's launcher only finds the plugin and names itself, for the sake of children. */
static void add_launcher(StrVec *argv, StrVec *environment, const Setting *setting)
{
    char *const library = view_hidden_path(&setting->view, setting->session->install.library);
    char *const launcher = view_hidden_path(&setting->view, setting->session->install.launcher);
    environment_set(environment, "VALGRIND_LIB", library);
    if (setting->levers & LEVER_LAUNCHER) {
        environment_set(environment, "VALGRIND_LAUNCHER", launcher);
        strvec_add(argv, "%s/" INSTALL_PLUGIN, library);
    } else {
        strvec_add(argv, "%.*svalgrind", (int)(basename(launcher) - launcher), launcher);
    }
    free(launcher);
    free(library);
}

static void add_options(StrVec *argv, const Setting *setting)
{
    strvec_add(argv, "--tool=irgrind");
    if (setting->levers & LEVER_OPTIONS)
        STRVEC_ADD_ALL(argv, "--command-line-only=yes", "--quiet", "--vgdb=no");
    strvec_add(argv, "--trace-children=yes");
    add_out_file(argv, setting);
    strvec_add(argv, "--combine-dumps=no");
    add_recording(argv, setting->benchmark, setting->invocation->step);
    strvec_add(argv, "--defer-lines=yes");
    if (setting->session->options->uses_vex)
        strvec_add(argv, "--engine=vex");
    if (setting->audit_log)
        strvec_add(argv, "--audit-log=%s", setting->audit_log);
    if (setting->session->options->reviewer || setting->invocation->step == STEP_PROFILE)
        strvec_add(argv, "--audit-files=yes");
    add_plugin_levers(argv, setting);
    if (setting->benchmark->harness) /* which tries several patterns for one purpose */
        strvec_add(argv, "--warn-unmatched=no");
    if (setting->benchmark->collect_requests)
        strvec_add(argv, "--collect-atstart=no");
    if (setting->invocation->step == STEP_UNCOLLECTED)
        strvec_add(argv, "--dump-blocks=yes");
    else
        VEC_EACH (pattern, &setting->benchmark->collect)
            strvec_add(argv, "--collect-in=%s", *pattern);
    strvec_extend(argv, &setting->benchmark->options);
    strvec_add(argv, "--");
}

/* Benchmarks that run at once may name their temporary files by it, so each name has its own. */
static pid_t choose_pid(const Invocation *invocation)
{
    enum { CHOICES = 20000 }; /* below the usual limit of 32,768 */
    const char *const name = invocation->benchmark->name ? invocation->benchmark->name : "";
    return LEAST_PID +
           (pid_t)(hash_mix(hash_bytes(name, strlen(name)), invocation->seed) % CHOICES);
}

static bool launch(Process *process, const Setting *setting, const char *input, Error *error)
{
    const Invocation *const invocation = setting->invocation;
    const Benchmark *const benchmark = setting->benchmark;
    const bool is_script = invocation->step < STEP_WARMUP;
    const bool counted = invocation->step >= STEP_PROFILE;
    StrVec environment = environment_build(setting->caller, &benchmark->environment,
                                           is_script ? 0 : setting->levers);
    StrVec argv = {0};
    if (counted) {
        add_launcher(&argv, &environment, setting);
        add_options(&argv, setting);
    }
    if (!is_script) {
        offer_python_module(&environment, setting);
        add_command(&argv, setting);
    }
    const char *const script =
        invocation->step == STEP_SETUP ? benchmark->setup : benchmark->teardown;
    const char *const shell[] = {"/bin/sh", "-ec", script, NULL};
    /* Never our standard output, which may carry a report. */
    const char *const output =
        setting->levers & LEVER_STDOUT || benchmark->expect || benchmark->harness || !counted
            ? invocation->output
            : NULL;

    char *const cwd = view_seen_path(&setting->view, setting->cwd);
    const bool pins_pids = counted && setting->levers & LEVER_PIDS;
    const bool fixes_pids = pins_pids && setting->view.fixed_root && setting->session->fixes_pids;
    const Launch command = {
        .argv = is_script ? shell : (const char *const *)argv.items,
        .envp = (const char *const *)environment.items,
        .cwd = cwd,
        .view = setting->view,
        .audit_log = counted ? NULL : setting->audit_log,
        .least_pid = pins_pids && !fixes_pids ? LEAST_PID : 0,
        .fixed_pid = fixes_pids ? choose_pid(invocation) : 0,
        .input = input || setting->levers & LEVER_STDIN || !counted ? input : "-",
        .output = is_script ? invocation->errors : output,
        .errors = invocation->errors,
        .status = is_script ? 0 : benchmark->status,
        .timeout_ms =
            benchmark->timeout_ms * (invocation->step == STEP_SLOW_CLOCK ? TIME_BOX_SLOWDOWN : 1),
        .linger_ms = counted ? LINGER_MS : 0,
        .cpus = setting->session->options->cpus,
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
    unlink(invocation->output);
    unlink(invocation->errors);
    if (invocation->audit_log)
        unlink(invocation->audit_log);

    char *const cwd = suite_cwd(session->suite, benchmark);
    const View view = session_view(session, benchmark);
    const Setting setting = {
        .session = session,
        .invocation = invocation,
        .benchmark = benchmark,
        .levers = benchmark->levers & session->allowed,
        .view = view,
        .audit_log = invocation->audit_log ? view_seen_path(&view, invocation->audit_log) : NULL,
        .caller = session_environment(session),
        .cwd = realpath(cwd, NULL),
    };
    bool ok = setting.cwd || error_errno(error, "cannot enter its cwd %s", cwd);
    const bool has_input = ok && benchmark->input && invocation->step >= STEP_WARMUP;
    char *const input = has_input ? suite_input(session->suite, benchmark) : NULL;
    ok = ok && (!input || check_input(input, error)) && launch(process, &setting, input, error);
    free(input);
    free(setting.cwd);
    free(setting.audit_log);
    free(cwd);
    return ok;
}
