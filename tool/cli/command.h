/* What the commands share: their shape, their statuses and their error messages. */
#ifndef IRGRIND_CLI_COMMAND_H
#define IRGRIND_CLI_COMMAND_H

#include "cli/option_table.h"

typedef enum { STATUS_OK = 0, STATUS_FOUND = 1, STATUS_ERROR = 2 } Status;

typedef enum {
    OPERANDS_ANYWHERE, /* before, between and after the options */
    OPERANDS_COMMAND,  /* another command line, which ends the options */
    OPERANDS_UNPARSED, /* the same, but the options are operands too, to be passed on */
} OperandSyntax;

/* The texts are whole lines, each ending in a newline. */
typedef struct {
    const char *name;
    const char *summary; /* for the list of commands; no newline */
    const char *usage;   /* each line follows `irgrind NAME` */
    const char *description;
    const Option *options;
    /* Unless NULL, too many for --help: for the man page and completions. */
    const Option *more_options;
    const char *examples;
    OperandSyntax operands;
    /* Runs once, when the options have been stored in the command's static variables. main() checks
     * that standard output was written whole. */
    Status (*run)(const Arguments *arguments);
} Command;

/* Each is defined in cmd_NAME.c. */
extern const Command run_command, init_command, bench_command, gate_command, noise_command;
extern const Command bisect_command, history_command;
extern const Command annotate_command, diff_command, report_command;
extern const Command shim_command, control_command, doctor_command;

/* All of them, in the order of --help, and then NULL. */
extern const Command *const commands[];

/* The command of that name, or NULL. */
const Command *command_named(const char *name);

/* Parses the command line, whose first word is the command's name, and runs the command. */
Status command_main(const Command *command, int argc, char **argv);

/* Prints a message on standard error. Nothing that it quotes can act on a terminal. */
void cli_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the error on standard error. Returns STATUS_ERROR. */
Status cli_fail(const Error *error);

/* Prints what is wrong with the command line and where help is. Returns STATUS_ERROR. */
Status cli_misuse(const Command *command, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
