/* The values of the key `harness`. */
#ifndef IRGRIND_SUITE_HARNESS_NAMES_H
#define IRGRIND_SUITE_HARNESS_NAMES_H

/* HARNESS gets the identifier of one that a file in bench/harness defines, and its name. */
/* clang-format off */
#define HARNESSES(HARNESS) \
    HARNESS(google_benchmark_harness, "google-benchmark") \
    HARNESS(catch2_harness, "catch2") \
    HARNESS(gtest_harness, "gtest") \
    HARNESS(criterion_harness, "criterion") \
    HARNESS(libtest_harness, "libtest") \
    HARNESS(pytest_harness, "pytest") \
    HARNESS(tinybench_harness, "tinybench") \
    HARNESS(vitest_harness, "vitest") \
    HARNESS(codspeed_harness, "codspeed") \
    HARNESS(go_harness, "go") \
    /* end */
/* clang-format on */

#endif
