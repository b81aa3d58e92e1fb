/* A program that the build runs: it writes the man pages and the shells' completions from the
 * commands' tables of options. */
#ifndef IRGRIND_MANUAL_MANUAL_H
#define IRGRIND_MANUAL_MANUAL_H

#include "cli/command.h"

#include <stdio.h>

/* The page of a command, or of irgrind itself for NULL. */
void man_page_write(const Command *command, FILE *out);

/* The tables that complete.bash reads, and the whole of zsh's function. */
void completion_write_bash(FILE *out);
void completion_write_zsh(FILE *out);

#endif
