/* Shows how far a long read of a profile has got. */
#ifndef IRGRIND_CLI_READ_PROGRESS_H
#define IRGRIND_CLI_READ_PROGRESS_H

#include "profile/callgrind/reader.h"

/* Options for profile_read that draw a progress line on standard error, if that is a terminal, and
 * erase it afterwards. */
ReadOptions cli_read_options(void);

#endif
