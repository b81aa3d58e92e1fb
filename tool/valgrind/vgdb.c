#include "valgrind/vgdb.h"

#include "base/file.h"
#include "base/text.h"
#include "os/process.h"
#include "valgrind/cmdline.h"

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_COMMAND_LINE = 16 << 20, MAX_STAT = 4096 };

#define VGDB VALGRIND_BINDIR "/vgdb"

static void add_vgdb(StrVec *argv, const char *prefix)
{
    strvec_add(argv, VGDB);
    if (prefix)
        strvec_add(argv, "--vgdb-prefix=%s", prefix);
}

/* vgdb ends every listing with the status 1. */
static char *list_servers(const char *prefix, Error *error)
{
    StrVec argv = {0};
    STRVEC_ADD_ALL(&argv, "/bin/sh", "-c", "\"$0\" \"$@\" -l || test $? = 1");
    add_vgdb(&argv, prefix);
    char *const text = process_capture(&(Launch){.argv = (const char *const *)argv.items}, error);
    strvec_free(&argv);
    return text;
}

/* Empty for a process that has ended, a zombie included. */
static StrVec command_line(pid_t pid)
{
    char *const path = mem_printf("/proc/%d/cmdline", pid);
    Error ignored;
    size_t size = 0;
    char *const bytes = file_read(path, MAX_COMMAND_LINE, &size, &ignored);
    free(path);
    StrVec line = {0};
    if (bytes)
        strvec_split_at_nuls(&line, bytes, size);
    free(bytes);
    return line;
}

static void add_if_counting(ActiveRuns *runs, pid_t pid)
{
    VEC_EACH (known, runs)
        if (known->pid == pid)
            return;
    StrVec line = command_line(pid);
    const char *const tool = line.count ? cmdline_tool(line.items) : "";
    ActiveRun run = {.pid = pid};
    if (strcmp(tool, "irgrind") == 0 || strcmp(tool, "callgrind") == 0)
        for (size_t i = cmdline_program(line.items); i < line.count; i++)
            strvec_add(&run.command, "%s", line.items[i]);
    if (run.command.count)
        VEC_PUSH(runs, run);
    strvec_free(&line);
}

static int by_pid(const void *left, const void *right)
{
    return ((const ActiveRun *)left)->pid - ((const ActiveRun *)right)->pid;
}

bool vgdb_find_runs(ActiveRuns *runs, const char *prefix, Error *error)
{
    if (!file_exists(VGDB))
        return error_set(error, VGDB
                         " is missing; install valgrind (Debian, Ubuntu) or valgrind-gdb (Fedora)");
    char *const listing = list_servers(prefix, error);
    if (!listing)
        return error_prefix(error, "cannot list the active runs");

    static const char mark[] = "use --pid=";
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));)
        if (starts_with(line, mark))
            add_if_counting(runs, (pid_t)strtol(line + strlen(mark), NULL, 10));
    free(listing);
    VEC_SORT(runs, by_pid);
    return true;
}

void vgdb_free_runs(ActiveRuns *runs)
{
    VEC_EACH (run, runs)
        strvec_free(&run->command);
    free(runs->items);
    *runs = (ActiveRuns){0};
}

RunState vgdb_run_state(const ActiveRun *run)
{
    char *const path = mem_printf("/proc/%d/stat", run->pid);
    Error ignored;
    char *const fields = file_read(path, MAX_STAT, NULL, &ignored);
    const char *const after_name = fields ? strrchr(fields, ')') : NULL;
    const bool is_stopped = after_name && starts_with(after_name, ") T");
    StrVec line = command_line(run->pid);
    const RunState state = line.count == 0 ? RUN_ENDED : is_stopped ? RUN_STOPPED : RUN_ACTIVE;
    strvec_free(&line);
    free(fields);
    free(path);
    return state;
}

/* One vgdb. It has no supervisor, which would kill it at a timeout: to reach a run that is blocked,
 * vgdb makes it call a function through ptrace, and only vgdb can restore its registers. */
typedef struct {
    pid_t pid;
    int output[2]; /* a pipe */
    int errors;    /* a file in memory */
} Exchange;

static bool start_vgdb(Exchange *exchange, char *const *argv, Error *error)
{
    exchange->errors = memfd_create("vgdb", MFD_CLOEXEC);
    if (exchange->errors < 0 || pipe2(exchange->output, O_CLOEXEC) != 0)
        return error_errno(error, "cannot start " VGDB);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, exchange->output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, exchange->errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int failure = posix_spawn(&exchange->pid, argv[0], &files, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&files);
    close(exchange->output[1]);
    errno = failure;
    return !failure || error_errno(error, "cannot start " VGDB);
}

/* Reads until vgdb ends. False if it stays silent for too long. */
static bool read_reply(const Exchange *exchange, int64_t timeout_ms, Bytes *reply)
{
    struct pollfd output = {.fd = exchange->output[0], .events = POLLIN};
    char chunk[4096];
    while (poll(&output, 1, timeout_ms ? (int)MIN(timeout_ms, INT_MAX) : -1) > 0) {
        const ssize_t size = read(output.fd, chunk, sizeof chunk);
        bytes_append(reply, chunk, size > 0 ? (size_t)size : 0);
        if (size <= 0)
            return true;
    }
    return false;
}

static bool finish_vgdb(const Exchange *exchange, int64_t timeout_ms, Bytes *reply, Error *error)
{
    if (!read_reply(exchange, timeout_ms, reply)) {
        kill(exchange->pid, SIGTERM); /* it ends as soon as that is safe for the run */
        error_set(error, "no answer within %gs; --timeout waits longer", (double)timeout_ms / 1000);
        return error_classify(error, ERROR_TIMED_OUT);
    }
    int status = 0;
    waitpid(exchange->pid, &status, 0);
    if (status == 0)
        return true;
    char *const errors = mem_printf("/proc/self/fd/%d", exchange->errors);
    error_set(error, VGDB " failed");
    process_quote_errors(errors, error);
    free(errors);
    return false;
}

char *vgdb_send(const ActiveRun *run, const char *prefix, const char *command, int64_t timeout_ms,
                Error *error)
{
    StrVec argv = {0};
    add_vgdb(&argv, prefix);
    strvec_add(&argv, "--pid=%d", run->pid);
    strvec_add(&argv, "%s", command);
    Exchange exchange = {.output = {-1, -1}};
    Bytes reply = {0};
    const bool ok = start_vgdb(&exchange, argv.items, error) &&
                    finish_vgdb(&exchange, timeout_ms, &reply, error);
    if (exchange.output[0] >= 0)
        close(exchange.output[0]);
    if (exchange.errors >= 0)
        close(exchange.errors);
    strvec_free(&argv);
    if (ok)
        return reply.items;
    free(reply.items);
    return NULL;
}
