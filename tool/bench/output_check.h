/* What a benchmark printed. */
#ifndef IRGRIND_BENCH_OUTPUT_CHECK_H
#define IRGRIND_BENCH_OUTPUT_CHECK_H

#include "suite/suite.h"

/* Whether the file `output` has what the benchmark's `expect` asks for, if that is set. The error
 * lacks a subject, which is the benchmark. */
bool output_check(const Benchmark *benchmark, const char *output, Error *error);

#endif
