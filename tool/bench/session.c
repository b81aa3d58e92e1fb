#include "bench/session.h"

#include "base/file.h"
#include "bench/project_root.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

static char *rebase_path(const char *path, const char *from, const char *to)
{
    const char *const rest = file_path_within(from, path);
    if (!rest)
        return mem_strdup(path);
    return rest[0] && rest[1] ? file_join(to, rest + 1) : mem_strdup(to);
}

char *session_seen_path(const Session *session, Levers levers, const char *path)
{
    return levers & LEVER_DIRECTORY ? rebase_path(path, session->root, FIXED_ROOT_PATH)
                                    : mem_strdup(path);
}

char *session_real_path(const Session *session, Levers levers, const char *path)
{
    return levers & LEVER_DIRECTORY ? rebase_path(path, FIXED_ROOT_PATH, session->root)
                                    : mem_strdup(path);
}

static bool can_fix_root(const Session *session, Error *error)
{
    const char *const needed[] = {
        session->install.library, session->install.launcher,
        file_path_within(session->root, session->scratch) ? "/" : session->scratch};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (file_path_within(FIXED_ROOT_PATH, needed[i]))
            return error_set(error, "it would hide %s", needed[i]);
    return process_can_fix_root(session->root, error);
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
