/* Runs of irgrind or callgrind that are under way, reached through Valgrind's vgdb. Everywhere,
 * `prefix` is the --vgdb-prefix that they were given, or NULL. */
#ifndef IRGRIND_VALGRIND_VGDB_H
#define IRGRIND_VALGRIND_VGDB_H

#include "base/error.h"
#include "base/strvec.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    StrVec command; /* the program and its arguments; never empty */
} ActiveRun;

typedef VEC(ActiveRun) ActiveRuns;

/* Appends the runs, in order of pid. Release them with vgdb_free_runs, even after a failure. */
bool vgdb_find_runs(ActiveRuns *runs, const char *prefix, Error *error);
void vgdb_free_runs(ActiveRuns *runs);

/* Whether the process has ended since it was found. */
bool vgdb_run_has_ended(const ActiveRun *run);

/* Sends a monitor command and waits for it to be done. Returns the reply, for free(). */
char *vgdb_send(const ActiveRun *run, const char *prefix, const char *command, Error *error);

#endif
