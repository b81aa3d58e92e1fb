/* Finds what a framework times by its reads of the clock. They go through the C library, whose
 * symbols survive inlining and stripping. It works only if nothing else reads the clock. */
#ifndef IRGRIND_BENCH_HARNESS_CLOCK_READS_H
#define IRGRIND_BENCH_HARNESS_CLOCK_READS_H

#include "bench/harness/harness.h"

typedef struct {
    unsigned total; /* that the framework makes in a run of one case */
    unsigned start; /* the one, from 1, after which the case runs until the next */
} ClockReads;

/* Adds the options that write a part at each read. */
void clock_reads_prepare(ClockReads reads, Benchmark *run);

/* The index of the part that holds the case, or NO_ID if the run did not go as `reads` says. */
uint32_t clock_reads_find(ClockReads reads, const RunOutput *run);

#endif
