/* Finds the program that a benchmark's command names, as the user's own shell would. */
#ifndef IRGRIND_BENCH_FIND_PROGRAM_H
#define IRGRIND_BENCH_FIND_PROGRAM_H

#include "suite/suite.h"

typedef struct {
    const Benchmark *benchmark;
    const char *const *caller; /* the user's environment */
    const char *cwd, *root;    /* absolute: the benchmark's folder, and the project's */
    bool pins_argv;            /* the lever: name it in the same way wherever the project is */
} ProgramSearch;

/* What to start it by, for free(). If it is not found, that is the word as it was written. */
char *find_program(const ProgramSearch *search);

#endif
