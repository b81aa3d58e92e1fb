/* A command line's words, found without a shell. */
#ifndef IRGRIND_GATE_SHELL_H
#define IRGRIND_GATE_SHELL_H

#include "base/error.h"
#include "base/words.h"

/* Appends the words of `line`, honouring quotes and backslashes as a POSIX shell does. Refuses what
 * only a shell could carry out: pipes, redirections, lists, variables and assignments. */
bool shell_split(Words *words, const char *line, Error *error);

#endif
