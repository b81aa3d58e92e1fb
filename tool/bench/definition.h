/* What a result says of how it was measured. Two results measured the same thing if this is equal.
 */
#ifndef IRGRIND_BENCH_DEFINITION_H
#define IRGRIND_BENCH_DEFINITION_H

#include "results/results.h"
#include "suite/suite.h"

#include <jansson.h>

/* A new object with those of the benchmark's keys that decide what is counted. It holds the names
 * of the variables that are passed on, but never their values. */
json_t *definition_of(const Benchmark *benchmark);

/* Adds the digest of the benchmark's standard input, if that is a regular file. */
void definition_add_input(json_t *definition, const Suite *suite, const Benchmark *benchmark);

/* The digests of the files that its arguments name, each for free(). */
NamedFiles definition_digest_files(const Suite *suite, const Benchmark *benchmark);

/* The digest of all the suite's names and definitions, in their order; for free(). */
char *definition_digest(const Suite *suite);

#endif
