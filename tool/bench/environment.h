/* The variables that a benchmark's commands get. */
#ifndef IRGRIND_BENCH_ENVIRONMENT_H
#define IRGRIND_BENCH_ENVIRONMENT_H

#include "base/strvec.h"
#include "suite/lever_names.h"

#define FIXED_SEARCH_PATH "/usr/local/bin:/usr/bin:/bin"

/* The value of `name` in `envp`, which may be NULL for none; or NULL. */
const char *environment_get(const char *const *envp, const char *name);

/* Sets a variable, in its old place if it has one. */
void environment_set(StrVec *environment, const char *name, const char *value);

/* The fixed variables or else the `caller`'s, then the benchmark's `own`; and those of the levers.
 */
StrVec environment_build(const char *const *caller, const StrVec *own, Levers levers);

#endif
