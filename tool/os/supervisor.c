#include "os/supervisor.h"

#include "base/file.h"
#include "os/forked.h"
#include "os/spawn.h"

#include <dirent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHANNEL = KEPT_DESCRIPTOR, NEVER = 0, LONGEST_WAIT_MS = 60000 };

typedef struct {
    const Launch *launch;
    pid_t command; /* 0 once it has been reaped */
    int status;
    int signals; /* readable when a child has ended, or when we are told to */
} Supervisor;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Reaps all that have ended. Returns whether any child is left. */
static bool reap(Supervisor *supervisor)
{
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0)
        if (child == supervisor->command) {
            supervisor->command = 0;
            supervisor->status = status;
        }
    return child == 0;
}

static pid_t parent_of(const char *pid)
{
    char *const path = mem_printf("/proc/%s/stat", pid);
    Error ignored;
    char *const stat = file_read(path, 4096, NULL, &ignored);
    /* PID (NAME) STATE PARENT ..., where NAME may hold anything. */
    const char *const name_end = stat ? strrchr(stat, ')') : NULL;
    const pid_t parent = name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
    free(stat);
    free(path);
    return parent;
}

/* Returns whether any child took the signal. */
static bool kill_children(void)
{
    DIR *const processes = opendir("/proc");
    if (!processes)
        return false;
    bool killed = false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(entry->d_name) == getpid())
            killed |= kill(pid, SIGKILL) == 0;
    }
    closedir(processes);
    return killed;
}

/* Orphans become our children, so this reaches even those that left the process group. */
static void kill_tree(Supervisor *supervisor)
{
    if (supervisor->command)
        kill(-supervisor->command, SIGKILL);
    while (reap(supervisor) && kill_children())
        wait(NULL);
}

typedef enum { WOKEN, TIMED_OUT, STOPPED } Wake;

static Wake sleep_until(const Supervisor *supervisor, int64_t deadline)
{
    const int64_t left = deadline == NEVER ? LONGEST_WAIT_MS : deadline - now_ms();
    if (left <= 0)
        return TIMED_OUT;
    struct pollfd watched[] = {{CHANNEL, POLLIN, 0}, {supervisor->signals, POLLIN, 0}};
    poll(watched, COUNT_OF(watched), left < LONGEST_WAIT_MS ? (int)left : LONGEST_WAIT_MS);
    struct signalfd_siginfo signal;
    const bool signalled = read(supervisor->signals, &signal, sizeof signal) == sizeof signal;
    return watched[0].revents || (signalled && signal.ssi_signo != SIGCHLD) ? STOPPED : WOKEN;
}

static bool supervise(Supervisor *supervisor, Error *error)
{
    const Launch *const launch = supervisor->launch;
    int64_t deadline = launch->timeout_ms ? now_ms() + launch->timeout_ms : NEVER;
    Wake wake = WOKEN;
    while (wake == WOKEN && reap(supervisor) && supervisor->command)
        wake = sleep_until(supervisor, deadline);
    if (wake == TIMED_OUT)
        return error_set(error, "timed out after %gs", (double)launch->timeout_ms / 1000);
    if (wake == STOPPED)
        return error_set(error, "was interrupted");
    if (WIFSIGNALED(supervisor->status))
        return error_set(error, "was killed by signal %d (%s)", WTERMSIG(supervisor->status),
                         strsignal(WTERMSIG(supervisor->status)));
    const unsigned status = WEXITSTATUS(supervisor->status);
    if (status != launch->status) {
        if (launch->status)
            error_set(error, "exited with status %u, not %u", status, launch->status);
        else
            error_set(error, "exited with status %u", status);
        return error_classify(error, ERROR_EXIT_STATUS);
    }

    if (deadline == NEVER)
        deadline = now_ms() + launch->linger_ms;
    while (launch->linger_ms && wake == WOKEN && reap(supervisor))
        wake = sleep_until(supervisor, deadline);
    return wake == WOKEN ||
           error_set(error, wake == TIMED_OUT ? "left a process running" : "was interrupted");
}

static bool run_supervised(const Launch *launch, Error *error)
{
    /* In a session of our own, we survive a signal to our parent's whole group, to clean up. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigset_t awaited;
    sigemptyset(&awaited);
    static const int numbers[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&awaited, numbers[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);

    Supervisor supervisor = {launch, .signals = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (supervisor.signals < 0)
        return error_errno(error, "could not be watched");
    if (!spawn(&supervisor.command, launch, error))
        return false;
    const bool succeeded = supervise(&supervisor, error);
    kill_tree(&supervisor);
    return succeeded;
}

_Noreturn void supervisor_run(const Launch *launch, int channel)
{
    /* A copy of another supervisor's channel or of a folder's lock would outlive its owner here. */
    forked_keep_only(channel);
    Error error = {0};
    if (run_supervised(launch, &error))
        *error.message = '\0';
    _exit(write(CHANNEL, &error, sizeof error) < 0);
}
