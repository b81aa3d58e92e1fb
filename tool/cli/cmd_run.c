#include "cli/command.h"

#include "base/vec.h"
#include "valgrind/install.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Status run(int argc, char **argv)
{
    int program = 1;
    while (program < argc && argv[program][0] == '-') {
        const char *const option = argv[program++];
        if (strcmp(option, "--") == 0)
            break;
        if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
            return cli_help(&run_command);
        if (strcmp(option, "-o") == 0)
            return cli_misuse(&run_command, "name the profile with --callgrind-out-file=FILE");
    }
    if (program == argc)
        return cli_misuse(&run_command, "no program to run");

    Error error;
    Install install;
    if (!install_locate(&install, &error))
        return cli_fail(&error);

    VEC(char *) arguments = {0};
    VEC_PUSH(&arguments, install.launcher);
    VEC_PUSH(&arguments, "--tool=irgrind");
    VEC_PUSH(&arguments, "--record=stacks");
    for (int i = 1; i <= argc; i++)
        VEC_PUSH(&arguments, argv[i]);

    /* Becoming Valgrind leaves signals, the pid and the exit status to the program. */
    if (setenv("VALGRIND_LIB", install.library, 1) == 0)
        execv(install.launcher, arguments.items);
    error_errno(&error, "cannot start %s", install.launcher);
    free(arguments.items);
    return cli_fail(&error);
}

const Command run_command = {
    .name = "run",
    .summary = "count a program's instructions and write its profile",
    .help = "Usage: irgrind run [OPTIONS] -- PROGRAM [ARGUMENTS]\n"
            "\n"
            "Runs PROGRAM under `valgrind --tool=irgrind --record=stacks` and writes\n"
            "callgrind.out.PID. The exit status is the program's own. Every option of the plugin\n"
            "and of Valgrind is passed on; `irgrind run --help-debug -- true` lists them all.\n"
            "\n"
            "Options:\n"
            "  --callgrind-out-file=FILE  where the profile goes; %p is the pid\n"
            "  --record=WHAT              flat (self costs), graph (and calls) or stacks\n"
            "  --collect-in=GLOB          count only while a matching function is active\n"
            "  --collect-atstart=no       count only between the program's own requests\n"
            "  --deterministic=LEVERS     yes, no, or some of entropy,clock,stack,cpu,threads\n"
            "  --seed=N                   the seed of --deterministic\n"
            "  --dump-instr=yes           costs per instruction as well as per line\n"
            "  --trace-children=yes       follow exec into other programs\n"
            "  -q                         print only warnings and errors\n"
            "  -h, --help                 show this help\n"
            "\n"
            "Examples:\n"
            "  irgrind run -- ./app input.txt\n"
            "  irgrind run --collect-in='parse*' --callgrind-out-file=parse.out -- ./app\n",
    .run = run,
};
