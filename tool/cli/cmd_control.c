#include "cli/command.h"

#include "base/escape.h"
#include "base/parse_number.h"
#include "report/control_status.h"
#include "valgrind/vgdb.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>

static StrVec actions; /* monitor commands, in the order given */
static StatusView view;
static const char *prefix;
static bool verbose;
static int64_t timeout_ms = 30000;

/* callgrind_control also takes -d=TEXT. */
static const char *without_sign(const char *value)
{
    return value ? value + (*value == '=') : NULL;
}

static bool parse_events(const Option *option, const char *value, Error *error)
{
    view.costs = true;
    return option_text(option, without_sign(value), error);
}

static bool parse_timeout(const Option *option, const char *value, Error *error)
{
    return parse_duration(&timeout_ms, value, error) || option_failed(option, error);
}

/* The target is the monitor command, and the value its argument. */
static bool parse_action(const Option *option, const char *value, Error *error)
{
    const char *const argument = value ? without_sign(value) : "";
    const char *const choices = option_choices(option);
    int index;
    strvec_add(&actions, "%s%s%s", (const char *)option->target, *argument ? " " : "", argument);
    return !choices || choice_parse(&index, option->name, choices, argument, error);
}

static const Option options[] = {
    HEADING("Options"),
    {'s', "stat", NULL, "show how many functions and blocks have run", INTO(view.statistics)},
    {'b', "back", NULL, "show each thread's open calls", INTO(view.backtraces)},
    {'e', NULL, "EVENTS", "show the counts so far, of all events or of EVENTS", parse_events,
     &view.events, .syntax = VALUE_OPTIONAL_WORD},
    {'d', "dump", "TEXT", "write the counts so far as a part, labelled TEXT", parse_action, "dump",
     .syntax = VALUE_OPTIONAL_WORD},
    {'z', "zero", NULL, "forget the counts since the last part", parse_action, .target = "zero"},
    {'i', "instr", "on|off", "switch instrumentation", parse_action, .target = "instrumentation"},
    {'k', "kill", NULL, "end the run without a last part", parse_action, .target = "v.kill"},
    {0, "vgdb-prefix", "PATH", "the prefix that Valgrind was given, if any", INTO(prefix)},
    {0, "timeout", "TIME", "give up on a run that is silent for so long (default: 30s)",
     .parse = parse_timeout},
    {'v', NULL, NULL, "show each monitor command as it is sent", INTO(verbose)},
    VERSION_OPTION("irgrind_control-" PACKAGE_VERSION),
    HELP_OPTION,
    {0},
};

/* A name must be whole steps of the program's path, lest `-k sh` end a run of bash. */
static bool is_named(const ActiveRun *run, const char *target)
{
    if (*target && target[strspn(target, "0123456789")] == '\0')
        return strtoll(target, NULL, 10) == run->pid;
    for (const char *path = run->command.items[0]; strcmp(path, target) != 0; path++)
        if (!(path = strchr(path, '/')))
            return false;
    return true;
}

static bool is_chosen(const ActiveRun *run, const StrVec *targets)
{
    VEC_EACH (target, targets)
        if (is_named(run, *target))
            return true;
    return targets->count == 0;
}

static bool check_targets(const ActiveRuns *runs, const StrVec *targets, Error *error)
{
    VEC_EACH (target, targets) {
        bool found = false;
        VEC_EACH (run, runs)
            found |= is_named(run, *target);
        if (!found)
            return error_set(error, "no active run has the pid or program '%s'", *target);
    }
    return true;
}

static char *request(const ActiveRun *run, const char *command, Error *error)
{
    if (vgdb_run_state(run) == RUN_STOPPED) {
        error_set(error, "it is stopped; `kill -CONT %d` resumes it", run->pid);
        error_classify(error, ERROR_TIMED_OUT);
        return NULL;
    }
    if (verbose) {
        fputs("  Sending ", stdout);
        escape_write(stdout, ESCAPE_TERMINAL, command);
        putchar('\n');
    }
    fflush(stdout);
    return vgdb_send(run, prefix, command, timeout_ms, error);
}

static bool serve(const ActiveRun *run, Error *error)
{
    if (view.statistics || view.backtraces || view.costs) {
        char *const reply = request(run, "status internal", error);
        const bool shown = reply && status_print(reply, &view, stdout, error);
        free(reply);
        if (!shown)
            return false;
    }
    VEC_EACH (command, &actions) {
        char *const reply = request(run, *command, error);
        if (!reply)
            return false;
        free(reply);
        puts("  OK.");
    }
    return true;
}

static Status visit(const ActiveRun *run, bool is_named_by_user)
{
    char *const command = strvec_join(&run->command, " ");
    printf("PID %d: ", run->pid);
    escape_write(stdout, ESCAPE_TERMINAL, command);
    putchar('\n');
    free(command);

    Error error;
    if (serve(run, &error))
        return STATUS_OK;
    /* A harness that asks about all runs must not fail because a neighbour has just finished. */
    if (!is_named_by_user && vgdb_run_state(run) == RUN_ENDED) {
        puts("  It has ended.");
        return STATUS_OK;
    }
    /* Nor because one is silent, unless there was something for it to do. */
    if (!is_named_by_user && error.code == ERROR_TIMED_OUT && !actions.count) {
        printf("  No status: %s.\n", error.message);
        return STATUS_OK;
    }
    error_prefix(&error, "PID %d", run->pid);
    return cli_fail(&error);
}

static Status run(const Arguments *arguments)
{
    const StrVec *const targets = &arguments->operands;
    Error error;
    ActiveRuns runs = {0};
    Status status = STATUS_OK;
    if (!vgdb_find_runs(&runs, prefix, &error) || !check_targets(&runs, targets, &error))
        status = cli_fail(&error);
    else if (!runs.count)
        puts("No run of irgrind or callgrind is active.");
    else
        VEC_EACH (active, &runs)
            if (is_chosen(active, targets) && visit(active, targets->count) != STATUS_OK)
                status = STATUS_ERROR;
    vgdb_free_runs(&runs);
    return status;
}

const Command control_command = {
    .name = "control",
    .summary = "watch, dump, zero or switch a run, as callgrind_control does",
    .usage = "[OPTIONS] [PID|PROGRAM...]\n",
    .description =
        "Lists your active runs of irgrind and callgrind, and acts on those named, or else on\n"
        "all. It reports first, then acts in the order of the options. A run that was started\n"
        "with --vgdb=no, as those of `irgrind bench` are, cannot be reached.\n",
    .options = options,
    .examples = "irgrind control\n"
                "irgrind control -e -b 4242\n"
                "irgrind control --dump=warm --instr=off server\n",
    .run = run,
};
