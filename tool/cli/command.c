#include "cli/command.h"

#include "base/escape.h"
#include "cli/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Command *const commands[] = {
    &run_command,     &init_command,    &bench_command,    &gate_command, &bisect_command,
    &history_command, &noise_command,   &annotate_command, &diff_command, &report_command,
    &shim_command,    &control_command, &doctor_command,   NULL,
};

const Command *command_named(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

Status command_main(const Command *command, int argc, char **argv)
{
    Error error;
    Arguments arguments = {0};
    Status status = STATUS_OK;
    if (command->operands == OPERANDS_UNPARSED)
        strvec_add_list(&arguments.operands, (const char *const *)argv + 1);
    else if (!arguments_parse(&arguments, command->options, command->operands == OPERANDS_COMMAND,
                              argc, argv, &error))
        status = cli_misuse(command, "%s", error.message);

    if (arguments.final && arguments.final->reply)
        puts(arguments.final->reply);
    else if (arguments.final)
        help_write_command(command, stdout);
    else if (status == STATUS_OK)
        status = command->run(&arguments);
    arguments_free(&arguments);
    return status;
}

/* Messages quote files, which may be untrusted. */
PRINTF_LIKE(1, 0) static void write_message(const char *format, va_list arguments)
{
    char *const message = mem_vprintf(format, arguments);
    escape_write_lines(stderr, ESCAPE_TERMINAL, message, 0);
    fputc('\n', stderr);
    free(message);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("irgrind: ", stderr);
    write_message(format, arguments);
    va_end(arguments);
}

Status cli_fail(const Error *error)
{
    cli_warn("%s", error->message);
    return STATUS_ERROR;
}

Status cli_misuse(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "irgrind %s: ", command->name);
    write_message(format, arguments);
    fprintf(stderr, "See `irgrind %s --help`.\n", command->name);
    va_end(arguments);
    return STATUS_ERROR;
}
