/* Decides how wide and how colourful output may be. */
#ifndef IRGRIND_CLI_TERMINAL_H
#define IRGRIND_CLI_TERMINAL_H

#include "render/table.h"

/* Whether `stream` is a terminal, and not a dumb one. */
bool cli_takes_sequences(FILE *stream);

/* Colour needs such a terminal, and NO_COLOR unset or empty. The width is COLUMNS, else
 * the terminal's, else a width that suits a log; with `full_names` there is no limit. */
Terminal cli_terminal(FILE *stream, bool full_names);

#endif
