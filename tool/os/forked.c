#include "os/forked.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void forked_keep_only(int descriptor)
{
    dup2(descriptor, KEPT_DESCRIPTOR);
    fcntl(KEPT_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
#ifdef SYS_close_range
    if (syscall(SYS_close_range, KEPT_DESCRIPTOR + 1, ~0U, 0) == 0)
        return;
#endif
    for (int other = KEPT_DESCRIPTOR + 1; other < 4096; other++)
        close(other);
}

void forked_block_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
}

_Noreturn void forked_end_as(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t fatal;
        sigemptyset(&fatal);
        sigaddset(&fatal, WTERMSIG(status));
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        raise(WTERMSIG(status));
        sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    }
    _exit(WEXITSTATUS(status));
}
