#include "cli/suite_run.h"

#include "base/escape.h"
#include "base/parse_number.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 512 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;
static bool warned;

const char *cli_suite_path = SUITE_DEFAULT_PATH;
RunOptions cli_run_options;

bool option_jobs(const Option *option, const char *value, Error *error)
{
    return parse_count_between(&cli_run_options.jobs, value, 1, MAX_JOBS, error) ||
           option_failed(option, error);
}

bool option_seeds(const Option *option, const char *value, Error *error)
{
    return parse_count_between(&cli_run_options.seeds, value, 1, SUITE_MAX_SEEDS, error) ||
           option_failed(option, error);
}

bool option_shard(const Option *option, const char *value, Error *error)
{
    RunOptions *const run = &cli_run_options;
    const char *const slash = strchr(value, '/');
    char *const number = mem_strndup(value, slash ? (size_t)(slash - value) : 0);
    const bool ok = slash &&
                    parse_count_between(&run->shards, slash + 1, 1, RESULTS_MAX_SHARDS, error) &&
                    parse_count_between(&run->shard, number, 1, run->shards, error);
    free(number);
    return ok || option_refuse(option, "K/N with K from 1 to N", value, error);
}

bool option_off(const Option *option, const char *value, Error *error)
{
    Levers off;
    if (!levers_parse(&off, value, ALL_LEVERS, error))
        return option_failed(option, error);
    cli_run_options.levers_off |= off;
    return true;
}

bool option_engine(const Option *option, const char *value, Error *error)
{
    cli_run_options.uses_vex = strcmp(value, "vex") == 0;
    return cli_run_options.uses_vex || strcmp(value, "direct") == 0 ||
           option_refuse(option, "direct or vex", value, error);
}

Status cli_with_suite(const Command *command, const Arguments *arguments,
                      Status (*work)(const Suite *suite))
{
    if (arguments->operands.count)
        return cli_misuse(command, "unexpected '%s'; use -c FILE or --filter=GLOB",
                          arguments->operands.items[0]);
    Error error;
    Suite suite;
    if (!suite_load(&suite, cli_suite_path, &error))
        return cli_fail(&error);
    const Status status = work(&suite);
    suite_free(&suite);
    return status;
}

static void show_progress(const Progress *progress, void *context)
{
    (void)context;
    if (progress->warning && !warned) {
        cli_progress_erase();
        cli_warn("warning: %s", progress->warning);
        warned = true;
    }
    if (!progress->running)
        cli_progress_erase();
    if (progress->stage)
        cli_warn("%s", progress->stage);
    if (progress->running)
        cli_progress("[%zu/%zu] %s", progress->done, progress->total, progress->running);
}

static void note_signal(int number)
{
    received = number;
}

/* A signal that was ignored when we started, as under nohup, stays so. */
static void handle_stop_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        struct sigaction action;
        sigaction(stop_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaction(stop_signals[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void cli_run_begin(void)
{
    mem_prefer_huge_pages();
    cli_run_options.interrupt = &received;
    cli_run_options.report = show_progress;
    handle_stop_signals(note_signal);
    signal(SIGPIPE, SIG_IGN);
}

void cli_run_end(void)
{
    cli_progress_erase();
    signal(SIGPIPE, SIG_DFL);
    handle_stop_signals(SIG_DFL);
    if (received) {
        fputs("irgrind: interrupted\n", stderr);
        raise(received);
    }
}

void cli_print_failure(const char *name, const char *message)
{
    fputs("irgrind: ", stderr);
    escape_write(stderr, ESCAPE_TERMINAL, name);
    fputs(": ", stderr);
    escape_write_lines(stderr, ESCAPE_TERMINAL, message, 4);
    fputc('\n', stderr);
}
