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

/* A process whose first thread is a zombie has ended, as far as vgdb can tell. */
typedef enum { RUN_ACTIVE, RUN_STOPPED, RUN_ENDED } RunState;

/* What the process is doing now. Only an active one answers. */
RunState vgdb_run_state(const ActiveRun *run);

/* Sends a monitor command and waits for it to be done, for at most `timeout_ms` unless that is 0.
 * Returns the reply, for free(). After ERROR_TIMED_OUT the run may still carry the command out. */
char *vgdb_send(const ActiveRun *run, const char *prefix, const char *command, int64_t timeout_ms,
                Error *error);

#endif
