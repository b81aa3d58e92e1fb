/* What all commands of one run of a suite share. */
#ifndef IRGRIND_BENCH_SESSION_H
#define IRGRIND_BENCH_SESSION_H

#include "bench/runner.h"
#include "valgrind/install.h"

#include <unistd.h>

typedef struct {
    const Suite *suite;
    const RunOptions *options;
    Install install;
    const char *scratch; /* an absolute folder for the plugin's own files */
    char *root;          /* the tree that the directory lever shows at FIXED_ROOT_PATH */
    Levers allowed;      /* all but those turned off by an option or refused by the machine */
    bool fixes_pids;     /* a command with the directory lever can have a pid namespace too */
} Session;

/* Finds the plugin and the root, and reports a warning if the directory lever cannot work here. The
 * arguments must outlive the session. After success, call session_close. */
bool session_open(Session *session, const Suite *suite, const RunOptions *options,
                  const char *scratch, Error *error);

/* Frees what `session` holds. */
void session_close(Session *session);

/* Each digit of a pid costs a program that formats it. A fresh container's start at 1, and on most
 * machines they keep five digits for long, or for ever. */
enum { LEAST_PID = 10000 };

/* How many seeds the benchmark is counted under. */
static inline unsigned session_seeds(const Session *session, const Benchmark *benchmark)
{
    return session->options->seeds ? session->options->seeds : benchmark->seeds;
}

/* The caller's variables. */
static inline const char *const *session_environment(const Session *session)
{
    return session->options->envp ? session->options->envp : (const char *const *)environ;
}

/* What the benchmark's commands see. */
View session_view(const Session *session, const Benchmark *benchmark);

#endif
