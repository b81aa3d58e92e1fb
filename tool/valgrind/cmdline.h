/* Reads a Valgrind command line as Valgrind does. `argv` ends with NULL and starts with its name.
 */
#ifndef IRGRIND_VALGRIND_CMDLINE_H
#define IRGRIND_VALGRIND_CMDLINE_H

#include <stddef.h>

/* The index of the program to run, or of the final NULL. */
size_t valgrind_line_program(char *const *argv);

/* The name of the tool, which points into `argv` unless it is the default. */
const char *valgrind_line_tool(char *const *argv);

/* An option that asks callgrind for something the plugin lacks, for free(); or NULL. Like
 * callgrind, it also takes options from ~/.valgrindrc, $VALGRIND_OPTS and ./.valgrindrc. */
char *valgrind_line_beyond_plugin(char *const *argv);

#endif
