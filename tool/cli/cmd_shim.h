/* The stand-in for Valgrind that `irgrind shim` puts on PATH. */
#ifndef IRGRIND_CLI_CMD_SHIM_H
#define IRGRIND_CLI_CMD_SHIM_H

#include "cli/command.h"

/* What this program does when its name is `valgrind`. Returns only if it cannot become Valgrind. */
Status shim_valgrind(char **argv);

#endif
