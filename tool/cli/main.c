/* Picks the command and checks that its output arrived. */
#include "cli/cmd_shim.h"
#include "cli/command.h"

#include "base/strvec.h"
#include "config.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {
    &run_command,   &init_command,     &bench_command,  &gate_command,
    &noise_command, &annotate_command, &diff_command,   &report_command,
    &shim_command,  &control_command,  &doctor_command,
};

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

static void print_usage(FILE *stream)
{
    fputs("Usage: irgrind COMMAND [OPTIONS]\n\n"
          "Counts the instructions a program executes, reports on them, and fails a change that\n"
          "adds some.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`irgrind COMMAND --help` gives a command's options and examples.\n"
          "Exit status: 0 fine, 1 a regression or noise was found, 2 an error.\n",
          stream);
}

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

static Status refuse_command(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (edit_distance(word, commands[i]->name) <= strlen(commands[i]->name) / 3) {
            cli_say("unknown command '%s'; did you mean '%s'?", word, commands[i]->name);
            return STATUS_ERROR;
        }
    }
    cli_say("unknown command '%s'\nSee `irgrind --help`.", word);
    return STATUS_ERROR;
}

static Status dispatch(int argc, char **argv)
{
    if (strcmp(basename(argv[0]), "valgrind") == 0)
        return shim_valgrind(argv);
    /* Installed as irgrind_annotate or callgrind_control, the program is that command. */
    const char *const suffix = strrchr(basename(argv[0]), '_');
    const Command *command = suffix ? find_command(suffix + 1) : NULL;
    if (command)
        return command->run(argc, argv);

    if (argc < 2) {
        print_usage(stderr);
        return STATUS_ERROR;
    }
    const char *const word = argv[1];
    if (strcmp(word, "--version") == 0) {
        puts(PACKAGE_STRING " (Valgrind " VALGRIND_VERSION ", " VALGRIND_PLATFORM ")");
        return STATUS_OK;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        command = argc > 2 ? find_command(argv[2]) : NULL;
        if (command)
            return cli_help(command);
        print_usage(stdout);
        return STATUS_OK;
    }
    command = find_command(word);
    if (command)
        return command->run(argc - 1, argv + 1);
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
