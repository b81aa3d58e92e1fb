#include "cli/suite_run.h"

#include "base/escape.h"
#include "base/parse_number.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 512 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;
static bool drawn, warned;

static bool parse_shard(RunOptions *options, const char *text, Error *error)
{
    const char *const slash = strchr(text, '/');
    char *const number = mem_strndup(text, slash ? (size_t)(slash - text) : 0);
    const bool ok =
        slash && parse_count_between(&options->shards, slash + 1, 1, RESULTS_MAX_SHARDS, error) &&
        parse_count_between(&options->shard, number, 1, options->shards, error);
    free(number);
    return ok || error_set(error, "--shard takes K/N with K from 1 to N, not '%s'", text);
}

bool cli_run_option(RunOptions *options, int option, const char *value, Error *error)
{
    Levers off;
    switch (option) {
    case OPTION_FILTER:
        strvec_add(&options->filters, "%s", value);
        return true;
    case OPTION_SHARD:
        return parse_shard(options, value, error);
    case OPTION_SEEDS:
        return parse_count_between(&options->seeds, value, 1, SUITE_MAX_SEEDS, error) ||
               error_prefix(error, "--seeds");
    case OPTION_OFF:
        if (!levers_parse(&off, value, ALL_LEVERS, error))
            return error_prefix(error, "--off");
        options->levers_off |= off;
        return true;
    default:
        return parse_count_between(&options->jobs, value, 1, MAX_JOBS, error) ||
               error_prefix(error, "--jobs");
    }
}

static void erase(void)
{
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
}

static void show_progress(const Progress *progress, void *context)
{
    (void)context;
    if (progress->warning && !warned) {
        erase();
        cli_say("warning: %s", progress->warning);
        warned = true;
    }
    if (!progress->running)
        erase();
    if (progress->stage)
        cli_say("%s", progress->stage);
    if (!progress->running || !cli_takes_sequences(stderr))
        return;
    char *const name = escape_copy(ESCAPE_TERMINAL, progress->running);
    char *const line = mem_printf("[%zu/%zu] %s", progress->done, progress->total, name);
    /* A line that wraps cannot be erased. */
    char *const fitted = text_shorten(line, cli_terminal(stderr, false).width - 1);
    fprintf(stderr, "\r%s\033[K", fitted);
    drawn = true;
    free(fitted);
    free(line);
    free(name);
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

void cli_run_begin(RunOptions *options)
{
    options->interrupt = &received;
    options->report = show_progress;
    handle_stop_signals(note_signal);
    signal(SIGPIPE, SIG_IGN);
}

void cli_run_end(void)
{
    erase();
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
