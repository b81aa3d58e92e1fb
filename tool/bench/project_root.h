/* How far the files of a suite reach. */
#ifndef IRGRIND_BENCH_PROJECT_ROOT_H
#define IRGRIND_BENCH_PROJECT_ROOT_H

#include "suite/suite.h"

/* The tree that a suite needs, for free(): the enclosing git checkout or else the suite's folder,
 * widened to wherever the suite's paths lead with "../". */
char *project_root(const Suite *suite);

#endif
