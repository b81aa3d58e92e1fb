#include "cli/command.h"

#include "cli/help.h"
#include "protocol/levers.h"
#include "protocol/plugin_options.h"
#include "valgrind/install.h"
#include "valgrind/python.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Valgrind and the plugin parse them all. These are the ones that --help points out. */
static const Option options[] = {
    HEADING("Options"),
    {0, "callgrind-out-file", "FILE", .help = "where the profile goes; %p is the pid"},
    {0, "record", "WHAT", .help = "flat (self costs), graph (and calls) or stacks"},
    {0, "collect-in", "GLOB", .help = "count only while a matching function is active"},
    {0, "collect-atstart", "no", .help = "count only between the program's own requests"},
    {0, "deterministic", "LEVERS",
     .help = "yes, no, or some of " REPEAT_LEVER_NAMES ",\n" MACHINE_LEVER_NAMES},
    {0, "seed", "N", .help = "the seed of --deterministic"},
    {0, "dump-instr", "yes", .help = "costs per instruction as well as per line"},
    {0, "trace-children", "yes", .help = "follow exec into other programs"},
    {'q', .help = "print only warnings and errors"},
    HELP_OPTION,
    {0},
};

/* clang-format off */
#define AS_HEADING(title) HEADING("Plugin options: " title),
#define AS_OPTION(name, value, text, setting) {0, (name), (value), .help = (text)},
/* clang-format on */
static const Option plugin_options[] = {PLUGIN_OPTIONS(AS_HEADING, AS_OPTION){0}};

static Status run(const Arguments *arguments)
{
    const StrVec *const words = &arguments->operands;
    size_t program = 0;
    while (program < words->count && words->items[program][0] == '-') {
        const char *const option = words->items[program++];
        if (strcmp(option, "--") == 0)
            break;
        if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
            help_write_command(&run_command, stdout);
            return STATUS_OK;
        }
        if (strcmp(option, "-o") == 0)
            return cli_misuse(&run_command, "name the profile with --callgrind-out-file=FILE");
    }
    if (program == words->count)
        return cli_misuse(&run_command, "no program to run");

    Error error;
    Install install;
    if (!install_locate(&install, &error))
        return cli_fail(&error);
    StrVec argv = {0};
    STRVEC_ADD_ALL(&argv, install.launcher, "--tool=irgrind", "--record=stacks");
    strvec_extend(&argv, words);

    if (python_is_named(words->items + program)) {
        char *const path = python_path(getenv("PYTHONPATH"), install.library);
        setenv("PYTHONPATH", path, 1);
        free(path);
    }

    /* Becoming Valgrind leaves signals, the pid and the exit status to the program. */
    if (setenv("VALGRIND_LIB", install.library, 1) == 0)
        execv(install.launcher, argv.items);
    error_errno(&error, "cannot start %s", install.launcher);
    strvec_free(&argv);
    return cli_fail(&error);
}

const Command run_command = {
    .name = "run",
    .summary = "count a program's instructions and write its profile",
    .usage = "[OPTIONS] -- PROGRAM [ARGUMENTS]\n",
    .description =
        "Runs PROGRAM under `valgrind --tool=irgrind --record=stacks` and writes\n"
        "callgrind.out.PID. The exit status is the program's own. Every option of the plugin\n"
        "and of Valgrind is passed on; `irgrind run --help-debug -- true` lists them all.\n",
    .options = options,
    .examples = "irgrind run -- ./app input.txt\n"
                "irgrind run --collect-in='parse*' --callgrind-out-file=parse.out -- ./app\n",
    .more_options = plugin_options,
    .operands = OPERANDS_UNPARSED,
    .run = run,
};
