/* Child commands that never outlive us. Each runs under a supervisor process, which kills all that
 * the command started once it ends, times out or is stopped, or once we die, even by SIGKILL. */
#ifndef IRGRIND_OS_PROCESS_H
#define IRGRIND_OS_PROCESS_H

#include "os/compilers.h"
#include "os/view.h"

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

/* How often to look at an `interrupt`: a signal that arrives just before poll() does not end it. */
enum { INTERRUPT_CHECK_MS = 200 };

/* Only `argv` is required. The streams are opened before `view` and `cwd` apply. */
typedef struct {
    const char *const *argv; /* ends with NULL; argv[0] is looked up in the command's own PATH */
    const char *const *envp; /* NULL: ours */
    const char *cwd;         /* as the command sees it. NULL: ours, or FIXED_ROOT_PATH */
    View view;
    const char *audit_log;     /* as it sees it: a file for tracer_start. NULL: it is not traced */
    const CompileReuse *reuse; /* likewise. NULL: every compiler runs */
    const char *input;         /* NULL: /dev/null. "-": ours */
    const char *output;        /* appended to. NULL: our standard error */
    const char *errors;        /* appended to. NULL: our standard error */
    unsigned status;           /* the exit status that means success */
    int64_t timeout_ms;        /* 0: none */
    /* Once it has succeeded, wait for what it left running: until the timeout or, without one, for
     * this long. To be left running then is a failure. 0: kill it at once, and succeed. */
    int64_t linger_ms;
    pid_t least_pid; /* use up the process ids below this first; 0: none */
    pid_t fixed_pid; /* its id in a namespace of its own, which takes a `view`; 0: none */
    unsigned cpus;   /* confine it to this many of our CPUs; 0: all */
    /* When our signal handler sets this, process_run and process_capture stop the command. */
    const volatile sig_atomic_t *interrupt;
} Launch;

typedef struct {
    pid_t supervisor;
    int channel; /* becomes readable when the command has ended; for poll() */
} Process;

/* Starts a command. After success, process_finish must be called. */
bool process_start(Process *process, const Launch *launch, Error *error);

/* Asks for the command to be killed. Does not wait. */
void process_stop(const Process *process);

/* Waits until the command and all it started are gone. True if it exited with its `status`. Else
 * the error lacks a subject, as "exited with status 3" does; see error_subject. */
bool process_finish(Process *process, Error *error);

/* Starts and finishes a command. The error names it: "make exited with status 2". */
bool process_run(const Launch *launch, Error *error);

/* Runs a command and returns its standard output without final newlines, for free(). Ignores
 * `output` and `errors`: on failure, the error ends with the last of its standard error. */
char *process_capture(const Launch *launch, Error *error);

/* The same for output that may hold NULs. Fills `length` unless that is NULL. */
char *process_capture_bytes(const Launch *launch, size_t *length, Error *error);

/* The same for a command whose output is of no use. */
bool process_run_quietly(const Launch *launch, Error *error);

/* Appends the last lines of the file `path`, if it has any, to the message. Returns false. */
bool process_quote_errors(const char *path, Error *error);

/* How many CPUs we may run on. */
unsigned process_cpu_count(void);

/* Whether this machine lets a command have the view and pid that `launch` asks for; if not, says
 * why. */
bool process_can_isolate(Launch launch, Error *error);

#endif
