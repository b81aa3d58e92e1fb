/* A command line's words, found without a shell. */
#ifndef IRGRIND_SUITE_SHELL_SPLIT_H
#define IRGRIND_SUITE_SHELL_SPLIT_H

#include "base/error.h"
#include "base/strvec.h"

/* Appends the words of `line`, honouring quotes and backslashes as a POSIX shell does. Refuses what
 * only a shell could carry out: pipes, redirections, lists, variables and assignments. */
bool shell_split(StrVec *words, const char *line, Error *error);

#endif
