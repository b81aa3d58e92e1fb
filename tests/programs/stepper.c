/* Prints how many instructions a program executes, by having the kernel step through it. */
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    const pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execv(argv[1], argv + 1);
        _exit(127);
    }

    int status;
    long steps = 0;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        /* The step that met a signal executed nothing, and nor does the one into its handler. */
        const long signal = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
        if (ptrace(PTRACE_SINGLESTEP, child, NULL, signal) != 0)
            return 2;
        steps += signal ? -1 : 1;
    }
    printf("%ld\n", steps);
    return steps > 0 && WIFEXITED(status) ? 0 : 2;
}
