/* Sorts the words of `go test ...`, or of a test binary's command, by whom they are for. */
#ifndef IRGRIND_BENCH_HARNESS_GO_COMMAND_H
#define IRGRIND_BENCH_HARNESS_GO_COMMAND_H

#include "base/error.h"
#include "base/strvec.h"

typedef struct {
    bool builds; /* it is `go test`; if not, the next two are empty */
    StrVec build_flags;
    StrVec packages;
    StrVec arguments; /* for the test binary, but for those below and those that we override */
    const char *bench, *benchtime, *cpu; /* the values of those flags, in the command; or NULL */
} GoCommand;

/* Call go_command_free either way. The error lacks a subject. */
bool go_command_parse(GoCommand *parsed, const StrVec *command, Error *error);

/* Frees what `parsed` holds. */
void go_command_free(GoCommand *parsed);

#endif
