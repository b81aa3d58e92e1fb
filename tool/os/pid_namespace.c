#include "os/pid_namespace.h"

#include "os/forked.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void await_command(int reports)
{
    forked_keep_only(reports);
    int status;
    forked_end_as(read(KEPT_DESCRIPTOR, &status, sizeof status) == sizeof status
                      ? status
                      : W_EXITCODE(0, SIGKILL));
}

/* The namespace ends with its first process, so that cannot be the command. */
static _Noreturn void run_init(pid_t command, int reports)
{
    forked_block_signals();
    forked_keep_only(reports);
    int status;
    for (pid_t child; (child = wait(&status)) > 0;)
        if (child == command && write(KEPT_DESCRIPTOR, &status, sizeof status) < 0)
            break;
    _exit(0);
}

/* The setting belongs to the caller's namespace. */
static bool set_last_pid(pid_t pid)
{
    const int setting = open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC);
    return setting >= 0 && dprintf(setting, "%d", pid) > 0 && close(setting) == 0;
}

bool pid_namespace_enter(pid_t pid, Error *error)
{
    int reports[2];
    const pid_t init = pipe2(reports, O_CLOEXEC) == 0 && unshare(CLONE_NEWPID) == 0 ? fork() : -1;
    if (init < 0)
        return error_errno(error, "cannot make a pid namespace");
    if (init) {
        close(reports[1]);
        await_command(reports[0]);
    }
    const bool is_ready =
        setsid() > 0 &&
        mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0 &&
        set_last_pid(pid - 1);
    const pid_t command = is_ready ? fork() : -1;
    if (command < 0)
        return error_errno(error, "cannot set up a pid namespace");
    if (command)
        run_init(command, reports[1]);
    setpgid(0, 0);
    return true;
}
