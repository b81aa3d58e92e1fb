#include "os/spawn.h"

#include "os/pid_namespace.h"
#include "os/tracer.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool redirect(int stream, const char *path, int flags, Error *error)
{
    const int descriptor = open(path, flags, 0666);
    if (descriptor < 0)
        return error_errno(error, "cannot open %s", path);
    if (descriptor != stream) {
        dup2(descriptor, stream);
        close(descriptor);
    }
    return true;
}

static bool connect_streams(const Launch *launch, Error *error)
{
    const int append = O_WRONLY | O_CREAT | O_APPEND;
    const char *const input = launch->input ? launch->input : "/dev/null";
    if (strcmp(input, "-") != 0 && !redirect(STDIN_FILENO, input, O_RDONLY, error))
        return false;
    if (!launch->output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    else if (!redirect(STDOUT_FILENO, launch->output, append, error))
        return false;
    return !launch->errors || redirect(STDERR_FILENO, launch->errors, append, error);
}

/* Starts from the CPU we are on, so that confined commands do not all share the first. */
static void set_affinity(unsigned cpus)
{
    cpu_set_t set;
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof set, &set) != 0)
        return;
    for (int i = 0; i < CPU_SETSIZE; i++) {
        const int cpu = (current + i) % CPU_SETSIZE;
        if (cpus && CPU_ISSET(cpu, &set))
            cpus--;
        else
            CPU_CLR(cpu, &set);
    }
    sched_setaffinity(0, sizeof set, &set);
}

/* Programs take other paths at start-up when they inherit an ignored signal. */
static void reset_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Returns only on failure. */
static bool exec_command(const Launch *launch, Error *error)
{
    setpgid(0, 0);
    reset_signals();
    if (launch->cpus)
        set_affinity(launch->cpus);
    if (!connect_streams(launch, error) || !view_enter(&launch->view, error))
        return false;
    if (launch->cwd && chdir(launch->cwd) != 0)
        return error_errno(error, "cannot enter %s", launch->cwd);
    if (launch->fixed_pid && !pid_namespace_enter(launch->fixed_pid, error))
        return false;
    if (launch->audit_log && !tracer_start(launch->audit_log, launch->reuse, error))
        return false;
    if (launch->envp)
        environ = (char **)launch->envp;
    execvp(launch->argv[0], (char *const *)launch->argv);
    return error_errno(error, "cannot execute %s", launch->argv[0]);
}

/* The pid of a child that has come and gone, or -1. */
static pid_t use_up_pid(void)
{
    const pid_t pid = vfork();
    if (pid == 0)
        _exit(0);
    return pid < 0 ? pid : waitpid(pid, NULL, 0);
}

/* The kernel counts pids up, and only a privileged process may set its counter. */
static void use_up_pids(pid_t least)
{
    pid_t last = getpid();
    for (pid_t tries = least; last > 0 && last < least && tries > 0; tries--)
        last = use_up_pid();
}

bool spawn(pid_t *pid, const Launch *launch, Error *error)
{
    use_up_pids(launch->least_pid);
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0 || (*pid = fork()) < 0)
        return error_errno(error, "could not start");
    if (*pid == 0) {
        exec_command(launch, error);
        _exit(write(failure[1], error, sizeof *error) < 0);
    }
    close(failure[1]);
    const bool failed = read(failure[0], error, sizeof *error) > 0;
    close(failure[0]);
    if (!failed)
        return true;
    waitpid(*pid, NULL, 0);
    return error_classify(error, ERROR_NOT_STARTED);
}
