/* Runs of irgrind or callgrind that are under way, reached through Valgrind's vgdb. Everywhere,
 * `prefix` is the --vgdb-prefix that they were given, or NULL. */
#ifndef IRGRIND_VALGRIND_VGDB_H
#define IRGRIND_VALGRIND_VGDB_H

#include "base/error.h"
#include "base/strvec.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    Words command; /* the program and its arguments; never empty */
} LiveRun;

typedef VEC(LiveRun) LiveRuns;

/* Appends the runs, in order of pid. Release them with live_free, even after a failure. */
bool live_find(LiveRuns *runs, const char *prefix, Error *error);
void live_free(LiveRuns *runs);

/* Whether the process has ended since it was found. */
bool live_has_ended(const LiveRun *run);

/* Sends a monitor command and waits for it to be done. Returns the reply, for free(). */
char *live_send(const LiveRun *run, const char *prefix, const char *command, Error *error);

#endif
