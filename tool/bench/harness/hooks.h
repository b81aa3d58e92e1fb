/* What the harnesses share whose framework is driven from inside, by a file of tool/hooks.
 *
 * IRGRIND_HOOK_FOLDER names a folder to the hook. If that has a file `selected`, a JSON list of
 * names, the hook counts those cases and marks them as protocol/cases.h says. Otherwise it appends
 * the name of each case to the file `listed`, as a line of JSON, and {"skipped": NAME} for a
 * module that skips itself. */
#ifndef IRGRIND_BENCH_HARNESS_HOOKS_H
#define IRGRIND_BENCH_HARNESS_HOOKS_H

#include "bench/harness/harness.h"

/* A Harness's list, prepare and read, for a target whose command loads a hook. */
bool hooks_list(const HarnessContext *context, Target *target, Cases *cases, Error *error);
bool hooks_prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error);
bool hooks_read(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                Reading *reading, Error *error);

/* What the benchmark's commands must call the installed `name` of tool/hooks; for free(). */
char *hooks_path(const HarnessContext *context, const Benchmark *benchmark, const char *name);

/* Puts `item` first in the variable that the benchmark would get, which is a list. */
void hooks_prepend(const HarnessContext *context, Benchmark *benchmark, const char *variable,
                   const char *item, char separator);

#endif
