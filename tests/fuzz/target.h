/* What a fuzz target defines. scripts/fuzz links it with libFuzzer, and `make check` with replay.c.
 */
#ifndef IRGRIND_TESTS_FUZZ_TARGET_H
#define IRGRIND_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Tries one input, aborts if anything is wrong, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
