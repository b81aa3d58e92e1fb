#include "bench/session.h"

#include "base/path.h"
#include "bench/project_root.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

View session_view(const Session *session, const Benchmark *benchmark)
{
    return benchmark->levers & session->allowed & LEVER_DIRECTORY
               ? (View){session->root, session->options->substitution}
               : (View){0};
}

/* Also finds out about pids, in one trial where both work. */
static bool can_fix_root(Session *session, Error *error)
{
    const char *const needed[] = {session->install.library, session->install.launcher,
                                  path_within(session->root, session->scratch) ? "/"
                                                                               : session->scratch};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (path_within(FIXED_ROOT_PATH, needed[i]))
            return error_set(error, "it would hide %s", needed[i]);
    const View view = {.fixed_root = session->root};
    session->fixes_pids =
        session->allowed & LEVER_PIDS &&
        process_can_isolate((Launch){.view = view, .fixed_pid = LEAST_PID}, error);
    return session->fixes_pids || process_can_isolate((Launch){.view = view}, error);
}

static void try_directory_lever(Session *session)
{
    Levers wanted = session->suite->levers;
    VEC_EACH (benchmark, &session->suite->benchmarks)
        wanted |= benchmark->levers;
    Error why;
    if (!(wanted & session->allowed & LEVER_DIRECTORY) || can_fix_root(session, &why))
        return;
    session->allowed &= ~(Levers)LEVER_DIRECTORY;
    error_prefix(&why, "the lever `directory` is off, so counts may depend on the checkout's path");
    runner_report(session->options, (Progress){.warning = why.message});
}

bool session_open(Session *session, const Suite *suite, const RunOptions *options,
                  const char *scratch, Error *error)
{
    *session =
        (Session){suite, options, .scratch = scratch, .allowed = ALL_LEVERS & ~options->levers_off};
    if (!install_locate(&session->install, error))
        return false;
    session->root = options->root ? realpath(options->root, NULL) : project_root(suite);
    if (!session->root)
        return error_errno(error, "cannot find %s", options->root);
    try_directory_lever(session);
    return true;
}

void session_close(Session *session)
{
    free(session->root);
    session->root = NULL;
}
