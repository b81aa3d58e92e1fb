/* Why Valgrind itself gave up. It says so first, and then prints pages of stacks and advice. */
#ifndef IRGRIND_VALGRIND_FAILURE_H
#define IRGRIND_VALGRIND_FAILURE_H

#include "base/error.h"

/* If the standard error in the file `path` has such a reason, appends it to the message and returns
 * true. */
bool valgrind_quote_failure(const char *path, Error *error);

#endif
