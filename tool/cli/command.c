#include "cli/command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Status cli_help(const Command *command)
{
    fputs(command->help, stdout);
    return STATUS_OK;
}

Status cli_fail(const Error *error)
{
    fprintf(stderr, "irgrind: %s\n", error->message);
    return STATUS_ERROR;
}

Status cli_misuse(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "irgrind %s: ", command->name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee `irgrind %s --help`.\n", command->name);
    va_end(arguments);
    return STATUS_ERROR;
}

Status cli_bad_option(const Command *command, int result, char *const *argv)
{
    const char *const option = argv[optind - 1];
    if (result == ':')
        return cli_misuse(command, "%s needs a value", option);
    if (optopt && strncmp(option, "--", 2) != 0)
        return cli_misuse(command, "unknown option -%c", optopt);
    return cli_misuse(command, "unknown option %s", option);
}
