/* The command as the plugin's helper for source lines: see protocol/line_helper.h. */
#ifndef IRGRIND_CLI_LINE_HELPER_H
#define IRGRIND_CLI_LINE_HELPER_H

#include "cli/command.h"

/* Answers the request on standard input. */
Status line_helper_main(void);

#endif
