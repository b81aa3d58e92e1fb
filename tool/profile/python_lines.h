/* The lines of Python functions, which CPython's perf map leaves out. */
#ifndef IRGRIND_PROFILE_PYTHON_LINES_H
#define IRGRIND_PROFILE_PYTHON_LINES_H

#include "profile/profile.h"

/* Gives each Python function that has no line that of its `def` or `class` in the file as it is
 * now. A lambda gets none, nor does a name that is defined twice. */
void profile_find_python_lines(Profile *profile);

#endif
