/* The benchmarks in what Catch2's XML reporter writes, in versions 2 and 3. */
#ifndef IRGRIND_BENCH_HARNESS_CATCH2_REPORT_H
#define IRGRIND_BENCH_HARNESS_CATCH2_REPORT_H

#include "base/vec.h"

#include <stdint.h>

typedef struct {
    char *test_case;
    char *name;         /* TEST_CASE/SECTION/BENCHMARK, and #2 and so on if that recurs */
    int64_t iterations; /* of one sample */
    double mean;        /* nanoseconds for each */
} Catch2Benchmark;

typedef struct {
    VEC(Catch2Benchmark) benchmarks; /* those that ran to their end, in that order */
    char *failed;                    /* the first test case that did, or NULL */
} Catch2Report;

/* Takes what it understands. Release the result with catch2_report_free. */
Catch2Report catch2_report_parse(const char *xml);
void catch2_report_free(Catch2Report *report);

#endif
