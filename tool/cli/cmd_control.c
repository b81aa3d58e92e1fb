#include "cli/command.h"

#include "base/escape.h"
#include "report/control_status.h"
#include "valgrind/vgdb.h"

#include "config.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    StrVec commands; /* for the monitor, in the order given */
    StatusView view;
    const char *prefix;
    StrVec targets;
    bool verbose;
    bool done; /* --help or --version was all that was asked */
} Settings;

enum { OPERAND = 1, OPTION_PREFIX = 256, OPTION_VERSION };

static const struct option long_options[] = {
    {"back", no_argument, NULL, 'b'},
    {"dump", optional_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {"instr", required_argument, NULL, 'i'},
    {"kill", no_argument, NULL, 'k'},
    {"stat", no_argument, NULL, 's'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"vgdb-prefix", required_argument, NULL, OPTION_PREFIX},
    {"zero", no_argument, NULL, 'z'},
    {0},
};

/* As in callgrind_control, the next word is a value if it starts as a name does; a pid cannot. */
static const char *optional_value(char *const *argv)
{
    if (optarg)
        return optarg + (*optarg == '=');
    const char *const next = argv[optind];
    return next && (isalpha((unsigned char)*next) || *next == '_') ? argv[optind++] : NULL;
}

static Status add_switch(StrVec *commands, const char *state)
{
    if (strcmp(state, "on") != 0 && strcmp(state, "off") != 0)
        return cli_misuse(&control_command, "--instr takes on or off, not '%s'", state);
    strvec_add(commands, "instrumentation %s", state);
    return STATUS_OK;
}

static void add_dump(StrVec *commands, const char *label)
{
    if (label && *label)
        strvec_add(commands, "dump %s", label);
    else
        strvec_add(commands, "dump");
}

static Status parse_option(int option, char **argv, Settings *settings)
{
    switch (option) {
    case OPERAND:
        strvec_add(&settings->targets, "%s", optarg);
        break;
    case 's':
        settings->view.statistics = true;
        break;
    case 'b':
        settings->view.backtraces = true;
        break;
    case 'e':
        settings->view.costs = true;
        settings->view.events = optional_value(argv);
        break;
    case 'd':
        add_dump(&settings->commands, optional_value(argv));
        break;
    case 'z':
        strvec_add(&settings->commands, "zero");
        break;
    case 'k':
        strvec_add(&settings->commands, "v.kill");
        break;
    case 'i':
        return add_switch(&settings->commands, optional_value(argv));
    case 'v':
        settings->verbose = true;
        break;
    case OPTION_PREFIX:
        settings->prefix = optarg;
        break;
    case OPTION_VERSION:
        settings->done = true;
        puts("irgrind_control-" PACKAGE_VERSION);
        break;
    case 'h':
        settings->done = true;
        return cli_help(&control_command);
    default:
        return cli_bad_option(&control_command, option, argv);
    }
    return STATUS_OK;
}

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

static char *request(const ActiveRun *run, const char *command, const Settings *settings,
                     Error *error)
{
    if (settings->verbose) {
        fputs("  Sending ", stdout);
        escape_write(stdout, ESCAPE_TERMINAL, command);
        putchar('\n');
    }
    fflush(stdout);
    return vgdb_send(run, settings->prefix, command, error);
}

static bool serve(const ActiveRun *run, const Settings *settings, Error *error)
{
    const StatusView *const view = &settings->view;
    if (view->statistics || view->backtraces || view->costs) {
        char *const reply = request(run, "status internal", settings, error);
        const bool shown = reply && status_print(reply, view, stdout, error);
        free(reply);
        if (!shown)
            return false;
    }
    VEC_EACH (command, &settings->commands) {
        char *const reply = request(run, *command, settings, error);
        if (!reply)
            return false;
        free(reply);
        puts("  OK.");
    }
    return true;
}

static Status visit(const ActiveRun *run, const Settings *settings)
{
    char *const command = strvec_join(&run->command, " ");
    printf("PID %d: ", run->pid);
    escape_write(stdout, ESCAPE_TERMINAL, command);
    putchar('\n');
    free(command);

    Error error;
    if (serve(run, settings, &error))
        return STATUS_OK;
    /* A harness that asks about all runs must not fail because a neighbour has just finished. */
    if (!settings->targets.count && vgdb_run_has_ended(run)) {
        puts("  It has ended.");
        return STATUS_OK;
    }
    error_prefix(&error, "PID %d", run->pid);
    return cli_fail(&error);
}

static Status control(const Settings *settings)
{
    Error error;
    ActiveRuns runs = {0};
    Status status = STATUS_OK;
    if (!vgdb_find_runs(&runs, settings->prefix, &error) ||
        !check_targets(&runs, &settings->targets, &error))
        status = cli_fail(&error);
    else if (!runs.count)
        puts("No run of irgrind or callgrind is active.");
    else
        VEC_EACH (run, &runs)
            if (is_chosen(run, &settings->targets) && visit(run, settings) != STATUS_OK)
                status = STATUS_ERROR;
    vgdb_free_runs(&runs);
    return status;
}

static Status run_with(int argc, char **argv, Settings *settings)
{
    for (int option; (option = getopt_long(argc, argv, "-:bd::e::hi:ksvz", long_options, 0)) > 0;) {
        const Status status = parse_option(option, argv, settings);
        if (status != STATUS_OK || settings->done)
            return status;
    }
    while (optind < argc)
        strvec_add(&settings->targets, "%s", argv[optind++]);
    return control(settings);
}

static Status run(int argc, char **argv)
{
    Settings settings = {0};
    const Status status = run_with(argc, argv, &settings);
    strvec_free(&settings.commands);
    strvec_free(&settings.targets);
    return status;
}

const Command control_command = {
    .name = "control",
    .summary = "watch, dump, zero or switch a run, as callgrind_control does",
    .help = "Usage: irgrind control [OPTIONS] [PID|PROGRAM...]\n"
            "\n"
            "Lists your active runs of irgrind and callgrind, and acts on those named, or else on\n"
            "all. It reports first, then acts in the order of the options. A run that was started\n"
            "with --vgdb=no, as those of `irgrind bench` are, cannot be reached.\n"
            "\n"
            "Options:\n"
            "  -s, --stat          show how many functions and blocks have run\n"
            "  -b, --back          show each thread's open calls\n"
            "  -e [EVENTS]         show the counts so far, of all events or of EVENTS\n"
            "  -d, --dump[=TEXT]   write the counts so far as a part, labelled TEXT\n"
            "  -z, --zero          forget the counts since the last part\n"
            "  -i, --instr=on|off  switch instrumentation\n"
            "  -k, --kill          end the run without a last part\n"
            "  --vgdb-prefix=PATH  the prefix that Valgrind was given, if any\n"
            "  -v                  show each monitor command as it is sent\n"
            "  --version           show the version\n"
            "  -h, --help          show this help\n"
            "\n"
            "Examples:\n"
            "  irgrind control\n"
            "  irgrind control -e -b 4242\n"
            "  irgrind control --dump=warm --instr=off server\n",
    .run = run,
};
