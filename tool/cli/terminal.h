/* How wide and how colourful output may be, and the progress line. */
#ifndef IRGRIND_CLI_TERMINAL_H
#define IRGRIND_CLI_TERMINAL_H

#include "profile/callgrind/reader.h"
#include "render/table.h"

/* Colour needs a terminal that is not dumb, and NO_COLOR unset or empty. The width is COLUMNS, else
 * the terminal's, else a width that suits a log; with `full_names` there is no limit. */
Terminal cli_terminal(FILE *stream, bool full_names);

/* Replaces the progress line on standard error, if that is a terminal; or erases it. */
void cli_progress(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_progress_erase(void);

/* Options for profile_read that show how far a long read has got. */
ReadOptions cli_read_options(void);

#endif
