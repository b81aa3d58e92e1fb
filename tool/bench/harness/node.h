/* How the harnesses for JavaScript start node. */
#ifndef IRGRIND_BENCH_HARNESS_NODE_H
#define IRGRIND_BENCH_HARNESS_NODE_H

#include "bench/harness/harness.h"

/* Edits the benchmark so that each node that it starts is the caller's, with the flags of
 * hooks/node/node. `npx PROGRAM` and its like become the program. Fails if there is no node, and
 * then changes nothing. */
bool node_take_over(const HarnessContext *context, Benchmark *benchmark, Error *error);

/* Has each of those load that file of hooks/node first. */
void node_require(const HarnessContext *context, Benchmark *benchmark, const char *name);

/* Has each write a perf map. Only for a counted run: any other would leave it behind. */
void node_name_functions(Benchmark *run);

#endif
