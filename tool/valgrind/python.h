/* Lets a Python program `import irgrind`. */
#ifndef IRGRIND_VALGRIND_PYTHON_H
#define IRGRIND_VALGRIND_PYTHON_H

#include <stdbool.h>

/* Whether the file name in one of `words`, which end with NULL, suggests Python. */
bool python_is_named(char *const *words);

/* A value for PYTHONPATH, for free(): `usual`, which may be NULL, and then the module's folder in
 * an Install's `library`. */
char *python_path(const char *usual, const char *library);

#endif
