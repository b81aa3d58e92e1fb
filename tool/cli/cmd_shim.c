/* The shim is a folder beside the plugin, made by tool/cli/shim.am. Its bin/ holds this program
 * under Valgrind's names. Its lib/ is a VALGRIND_LIB in which the tools called callgrind and
 * cachegrind are the plugin, so no command line is rewritten, and options such as
 * --callgrind:dump-instr=yes apply. */
#include "cli/cmd_shim.h"

#include "base/escape.h"
#include "base/path.h"
#include "bench/environment.h"
#include "cli/suite_run.h"
#include "valgrind/cmdline.h"
#include "valgrind/install.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How `shim --engine=vex` tells its stand-in. */
#define VEX_VARIABLE "IRGRIND_SHIM_VEX"

static bool print_folder;

static const Option options[] = {
    HEADING("Options"),
    {0, "print-folder", NULL, "print the folder that holds the stand-ins, and run nothing",
     INTO(print_folder)},
    ENGINE_OPTION,
    HELP_OPTION,
    {0},
};

/* Some harnesses refuse a line on standard error that does not start as Valgrind's do. */
static void announce_callgrind(const char *option)
{
    char *const shown = escape_copy(ESCAPE_TERMINAL, option);
    fprintf(stderr, "==%d== irgrind lacks %s, so the real callgrind is running\n", getpid(), shown);
    free(shown);
}

static bool plugin_can_serve(char *const *argv)
{
    if (strcmp(cmdline_tool(argv), "cachegrind") == 0)
        return true;
    if (strcmp(cmdline_tool(argv), "callgrind") != 0)
        return false;
    char *const option = cmdline_unsupported_option(argv);
    if (!option)
        return true;
    announce_callgrind(option);
    free(option);
    return false;
}

static void choose_library(char *const *argv, const Install *install, bool uses_plugin)
{
    char *const shim_library = path_join(install->library, "shim/lib");
    const char *const inherited = getenv("VALGRIND_LIB");
    if (uses_plugin)
        setenv("VALGRIND_LIB", shim_library, 1);
    else if (strcmp(cmdline_tool(argv), "irgrind") == 0)
        setenv("VALGRIND_LIB", install->library, 1);
    else if (inherited && strcmp(inherited, shim_library) == 0)
        unsetenv("VALGRIND_LIB"); /* a program that we count has started Valgrind itself */
    free(shim_library);
}

Status shim_valgrind(char **argv)
{
    Error error;
    Install install;
    if (!install_locate(&install, &error))
        return cli_fail(&error);
    const bool uses_plugin = plugin_can_serve(argv);
    choose_library(argv, &install, uses_plugin);

    /* Through any wrapper script, so that the program has the environment it had before. */
    StrVec command = {0};
    strvec_add(&command, "%s", VALGRIND_BINDIR "/valgrind");
    if (uses_plugin && getenv(VEX_VARIABLE))
        strvec_add(&command, "--engine=vex");
    unsetenv(VEX_VARIABLE);
    strvec_add_list(&command, (const char *const *)argv + 1);
    execv(command.items[0], command.items);
    error_errno(&error, "cannot start %s", command.items[0]);
    strvec_free(&command);
    return cli_fail(&error);
}

/* The folder of stand-ins, for free(). */
static char *locate_folder(Error *error)
{
    Install install;
    if (!install_locate(&install, error))
        return NULL;
    char *const folder = path_join(install.library, "shim/bin");
    char *const valgrind = path_join(folder, "valgrind");
    /* Without it, a harness would find the real callgrind and nobody would know. */
    const bool present = access(valgrind, X_OK) == 0 ||
                         error_set(error, "%s is missing; run `make install` again", valgrind);
    free(valgrind);
    if (present)
        return folder;
    free(folder);
    return NULL;
}

/* Returns only on failure. */
static bool exec_with_shim(char *const *command, const char *folder, Error *error)
{
    if (strchr(folder, ':'))
        return error_set(error, "%s cannot go on PATH, as its name has a colon", folder);
    const char *const old_path = getenv("PATH");
    char *const path = mem_printf("%s:%s", folder, old_path ? old_path : FIXED_SEARCH_PATH);
    setenv("PATH", path, 1);
    free(path);
    if (cli_run_options.uses_vex)
        setenv(VEX_VARIABLE, "1", 1);
    execvp(command[0], command);
    return error_errno(error, "cannot start %s", command[0]);
}

static Status run(const Arguments *arguments)
{
    const StrVec *const command = &arguments->operands;
    if (print_folder && command->count)
        return cli_misuse(&shim_command, "--print-folder runs no command");
    if (print_folder && cli_run_options.uses_vex)
        return cli_misuse(&shim_command, "--engine needs a command to run");
    if (!print_folder && !command->count)
        return cli_misuse(&shim_command, "no command to run");

    Error error;
    char *const folder = locate_folder(&error);
    if (!folder)
        return cli_fail(&error);
    if (print_folder)
        puts(folder);
    const bool ok = print_folder || exec_with_shim(command->items, folder, &error);
    free(folder);
    return ok ? STATUS_OK : cli_fail(&error);
}

const Command shim_command = {
    .name = "shim",
    .summary = "run an unchanged callgrind harness, with irgrind in callgrind's place",
    .usage = "[OPTIONS] -- COMMAND [ARGUMENTS]\n",
    .description =
        "Runs COMMAND with stand-ins for valgrind, callgrind_annotate and callgrind_control\n"
        "first on PATH, so that Valgrind's callgrind and cachegrind run irgrind. Other tools\n"
        "run as before. So does callgrind, after a notice, when it is asked for something that\n"
        "irgrind lacks, such as --cacheuse. The exit status is COMMAND's own.\n",
    .options = options,
    .examples = "irgrind shim -- make benchmark\n"
                "irgrind shim -- cargo bench\n"
                "export PATH=\"$(irgrind shim --print-folder):$PATH\"\n",
    .operands = OPERANDS_COMMAND,
    .run = run,
};
