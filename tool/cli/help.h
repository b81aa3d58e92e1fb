/* The text of --help. */
#ifndef IRGRIND_CLI_HELP_H
#define IRGRIND_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

#define PROGRAM_USAGE "COMMAND [OPTIONS]\n"
#define PROGRAM_DESCRIPTION                                                                  \
    "Counts the instructions a program executes, reports on them, and fails a change that\n" \
    "adds some.\n"
#define PROGRAM_NOTES                                                    \
    "`irgrind COMMAND --help` gives a command's options and examples.\n" \
    "Exit status: 0 fine, 1 a regression or noise was found, 2 an error.\n"

/* Write irgrind's own help, and a command's. */
void help_write_program(FILE *out);
void help_write_command(const Command *command, FILE *out);

/* What stands to the left of a row's help, such as "-o, --output=FILE"; for free(). It is empty for
 * a heading. */
char *help_term(const Option *row);

#endif
