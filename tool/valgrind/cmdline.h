/* Reads a Valgrind command line as Valgrind does. `argv` ends with NULL and starts with its name.
 */
#ifndef IRGRIND_VALGRIND_CMDLINE_H
#define IRGRIND_VALGRIND_CMDLINE_H

#include <stddef.h>

/* The index of the program to run, or of the final NULL. */
size_t cmdline_program(char *const *argv);

/* The name of the tool, which points into `argv` unless it is the default. */
const char *cmdline_tool(char *const *argv);

/* An option that asks callgrind for something the plugin lacks, for free(); or NULL. Like
 * callgrind, it also takes options from ~/.valgrindrc, $VALGRIND_OPTS and ./.valgrindrc. */
char *cmdline_unsupported_option(char *const *argv);

#endif
