/* Picks the command and checks that its output arrived. */
#include "cli/cmd_shim.h"
#include "cli/command.h"

#include "base/text.h"
#include "cli/help.h"
#include "cli/line_helper.h"
#include "config.h"
#include "protocol/line_helper.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void mem_exhausted(void)
{
    fputs("irgrind: out of memory\n", stderr);
    exit(STATUS_ERROR);
}

/* Jansson would take a failed allocation for bad input, or leave a value out of its output. */
static void *allocate_json(size_t size)
{
    return mem_resize(NULL, size, 1);
}

static Status refuse_command(const char *word)
{
    for (size_t i = 0; commands[i]; i++) {
        if (edit_distance(word, commands[i]->name) <= strlen(commands[i]->name) / 3) {
            cli_warn("unknown command '%s'; did you mean '%s'?", word, commands[i]->name);
            return STATUS_ERROR;
        }
    }
    cli_warn("unknown command '%s'\nSee `irgrind --help`.", word);
    return STATUS_ERROR;
}

static Status dispatch(int argc, char **argv)
{
    if (strcmp(basename(argv[0]), "valgrind") == 0)
        return shim_valgrind(argv);
    if (strcmp(basename(argv[0]), LINE_HELPER_NAME) == 0)
        return line_helper_main();
    /* Installed as irgrind_annotate or callgrind_control, the program is that command. */
    const char *const suffix = strrchr(basename(argv[0]), '_');
    const Command *command = suffix ? command_named(suffix + 1) : NULL;
    if (command)
        return command_main(command, argc, argv);

    if (argc < 2) {
        help_write_program(stderr);
        return STATUS_ERROR;
    }
    const char *const word = argv[1];
    if (strcmp(word, "--version") == 0) {
        puts(PACKAGE_STRING " (Valgrind " VALGRIND_VERSION ", " VALGRIND_PLATFORM ")");
        return STATUS_OK;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        command = argc > 2 ? command_named(argv[2]) : NULL;
        if (command)
            help_write_command(command, stdout);
        else
            help_write_program(stdout);
        return STATUS_OK;
    }
    command = command_named(word);
    if (command)
        return command_main(command, argc - 1, argv + 1);
    return refuse_command(word);
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_json, free);
    const Status status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    Error error;
    error_errno(&error, "cannot write to standard output");
    return (int)cli_fail(&error);
}
