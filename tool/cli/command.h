/* What the commands share: their shape, their statuses and how they complain. */
#ifndef IRGRIND_CLI_COMMAND_H
#define IRGRIND_CLI_COMMAND_H

#include "base/error.h"

typedef enum { STATUS_OK = 0, STATUS_FOUND = 1, STATUS_ERROR = 2 } Status;

typedef struct {
    const char *name;
    const char *summary; /* one line, for the list of commands */
    const char *help;    /* usage, options and examples; the man page is made from it */
    /* argv[0] is the command's name. main() checks that standard output was written whole. */
    Status (*run)(int argc, char **argv);
} Command;

/* Each is defined in the file of its name. */
extern const Command annotate_command;
extern const Command run_command;
extern const Command init_command;
extern const Command bench_command;
extern const Command noise_command;
extern const Command gate_command;
extern const Command diff_command;
extern const Command report_command;
extern const Command shim_command;
extern const Command control_command;
extern const Command doctor_command;

/* Prints the command's help. Returns STATUS_OK. */
Status cli_help(const Command *command);

/* Prints a message on standard error. Nothing that it quotes can act on a terminal. */
void cli_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the error on standard error. Returns STATUS_ERROR. */
Status cli_fail(const Error *error);

/* Prints what is wrong with the command line and where help is. Returns STATUS_ERROR. */
Status cli_misuse(const Command *command, const char *format, ...) PRINTF_LIKE(2, 3);

/* cli_misuse for the '?' or ':' that getopt_long just returned. The option string must start with
 * ':', which also silences getopt's own messages. */
Status cli_bad_option(const Command *command, int result, char *const *argv);

/* The file that the value of -o names, or NULL for `-`, which is standard output. */
const char *cli_output_path(const char *value);

/* The name of the format that the ending of `path` implies, or "". `path` may be NULL. */
const char *cli_implied_format(const char *path);

#endif
