#include "bench/uncounted.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/environment.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define OUTPUT_FILE "uncounted.stdout"

enum { MAX_OUTPUT = 256 << 20 };

/* One such command runs at a time, so they share their files. */
typedef struct {
    char *output, *errors;
    char *audit_log; /* NULL if it is not traced */
} Files;

static Files files_new(const Session *session)
{
    const Reviewer *const reviewer = session->options->reviewer;
    const Files files = {
        path_join(session->scratch, OUTPUT_FILE), path_join(session->scratch, "uncounted.stderr"),
        reviewer && reviewer->traces ? path_join(session->scratch, "uncounted.audit") : NULL};
    unlink(files.output);
    unlink(files.errors);
    if (files.audit_log)
        unlink(files.audit_log);
    return files;
}

static void files_free(Files *files)
{
    free(files->output);
    free(files->errors);
    free(files->audit_log);
}

static bool await(Process *process, const RunOptions *options, Error *error)
{
    struct pollfd watched = {process->channel, POLLIN, 0};
    while (poll(&watched, 1, INTERRUPT_CHECK_MS) <= 0)
        if (runner_is_interrupted(options))
            process_stop(process);
    return process_finish(process, error);
}

/* `benchmark` is NULL for a build. */
static bool review(const Session *session, const Benchmark *benchmark, const View *view,
                   const Files *files, bool succeeded, Error *error)
{
    const Reviewer *const reviewer = session->options->reviewer;
    Audit audit = files->audit_log ? audit_read(files->audit_log, view, true) : (Audit){0};
    if (reviewer)
        reviewer->take_in(reviewer->context, benchmark, &audit, COMMAND_HELPS);
    const bool ok = succeeded && (!reviewer || reviewer->check(reviewer->context, benchmark, &audit,
                                                               false, error));
    if (!succeeded && reviewer)
        reviewer->explain(reviewer->context, benchmark, &audit, error);
    audit_free(&audit);
    return ok || process_quote_errors(files->errors, error);
}

bool uncounted_run(const Session *session, const Benchmark *benchmark, Step step, char **output,
                   Error *error)
{
    Files files = files_new(session);
    const Invocation invocation = {benchmark, step, .output = files.output, .errors = files.errors,
                                   .audit_log = files.audit_log};
    const View view = session_view(session, benchmark);
    Process process;
    const bool succeeded = invocation_start(&process, session, &invocation, error) &&
                           await(&process, session->options, error);
    const bool ok = review(session, benchmark, &view, &files, succeeded, error) &&
                    (!output || (*output = file_read(files.output, MAX_OUTPUT, NULL, error)));
    files_free(&files);
    return ok;
}

char *uncounted_last_output(const Session *session)
{
    char *const path = path_join(session->scratch, OUTPUT_FILE);
    Error ignored;
    char *const output = file_read(path, MAX_OUTPUT, NULL, &ignored);
    free(path);
    return output;
}

char *uncounted_build(const Session *session, const Benchmark *benchmark, const StrVec *command,
                      Error *error)
{
    const RunOptions *const options = session->options;
    Files files = files_new(session);
    StrVec environment =
        environment_build(session_environment(session), &benchmark->environment, 0);
    char *const cwd = suite_cwd(session->suite, benchmark);
    const Launch launch = {
        .argv = (const char *const *)command->items,
        .envp = (const char *const *)environment.items,
        .cwd = cwd,
        .view = {.substitution = files.audit_log ? options->substitution : (Substitution){0}},
        .audit_log = files.audit_log,
        .output = files.output,
        .errors = files.errors,
    };
    Process process;
    const bool succeeded =
        process_start(&process, &launch, error) && await(&process, options, error);
    char *const output = review(session, NULL, &launch.view, &files, succeeded, error)
                             ? file_read(files.output, MAX_OUTPUT, NULL, error)
                             : NULL;
    if (!output)
        error_prefix(error, "was not built by %s", command->items[0]);
    free(cwd);
    strvec_free(&environment);
    files_free(&files);
    return output;
}
