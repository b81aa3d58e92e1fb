#include "os/process.h"

#include "base/file.h"
#include "base/path.h"
#include "os/supervisor.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CAPTURE = 256 << 20, QUOTED_BYTES = 1400, QUOTED_LINES = 20 };

bool process_start(Process *process, const Launch *launch, Error *error)
{
    *process = (Process){.channel = -1};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(error, "could not start");
    *process = (Process){.supervisor = fork(), .channel = ends[0]};
    if (process->supervisor == 0)
        supervisor_run(launch, ends[1]);
    if (process->supervisor < 0) {
        error_errno(error, "could not start");
        close(ends[0]);
    }
    close(ends[1]);
    return process->supervisor > 0;
}

void process_stop(const Process *process)
{
    shutdown(process->channel, SHUT_WR);
}

/* As process_finish, but ERROR_NOT_STARTED has the cause alone. */
static bool await_report(Process *process, Error *error)
{
    Error report;
    ssize_t size;
    do
        size = recv(process->channel, &report, sizeof report, MSG_WAITALL);
    while (size < 0 && errno == EINTR);
    close(process->channel);
    while (waitpid(process->supervisor, NULL, 0) < 0 && errno == EINTR)
        continue;
    *process = (Process){.channel = -1};
    if (size != sizeof report)
        return error_set(error, "was lost, as the process that watched it was killed");
    if (*report.message)
        *error = report;
    return !*report.message;
}

bool process_finish(Process *process, Error *error)
{
    if (await_report(process, error))
        return true;
    return error->code == ERROR_NOT_STARTED && error_prefix(error, "could not start");
}

bool process_run(const Launch *launch, Error *error)
{
    Process process;
    if (!process_start(&process, launch, error))
        return error_subject(error, launch->argv[0]);
    struct pollfd ended = {process.channel, POLLIN, 0};
    do {
        if (launch->interrupt && *launch->interrupt)
            process_stop(&process);
    } while (poll(&ended, 1, INTERRUPT_CHECK_MS) <= 0);
    return process_finish(&process, error) || error_subject(error, launch->argv[0]);
}

char *process_capture(const Launch *launch, Error *error)
{
    return process_capture_bytes(launch, NULL, error);
}

char *process_capture_bytes(const Launch *launch, size_t *length, Error *error)
{
    char *const folder = file_make_temporary_folder(error);
    if (!folder)
        return NULL;
    char *const output = path_join(folder, "stdout");
    char *const errors = path_join(folder, "stderr");
    Launch captured = *launch;
    captured.output = output;
    captured.errors = errors;

    char *text = NULL;
    size_t size = 0;
    if (process_run(&captured, error))
        text = file_read(output, MAX_CAPTURE, &size, error);
    else
        process_quote_errors(errors, error);
    /* What it printed, or failed to, was cut short. */
    if (!file_check_temporary_space(error)) {
        free(text);
        text = NULL;
    }
    while (text && size && text[size - 1] == '\n')
        text[--size] = '\0';
    if (length)
        *length = size;

    Error ignored;
    file_remove_tree(folder, &ignored);
    free(errors);
    free(output);
    free(folder);
    return text;
}

bool process_run_quietly(const Launch *launch, Error *error)
{
    char *const output = process_capture(launch, error);
    const bool ok = output != NULL;
    free(output);
    return ok;
}

bool process_quote_errors(const char *path, Error *error)
{
    FILE *const stream = fopen(path, "re");
    if (!stream)
        return false;
    char tail[QUOTED_BYTES];
    fseek(stream, -(long)sizeof tail, SEEK_END); /* fails for a short file, which is read whole */
    size_t end = fread(tail, 1, sizeof tail, stream);
    fclose(stream);

    while (end && isspace((unsigned char)tail[end - 1]))
        end--;
    size_t start = end;
    for (int lines = 1; start && (tail[start - 1] != '\n' || ++lines <= QUOTED_LINES); start--)
        if (iscntrl((unsigned char)tail[start - 1]) && tail[start - 1] != '\n' &&
            tail[start - 1] != '\t')
            tail[start - 1] = '?';
    return start < end && error_append(error, "\n%.*s", (int)(end - start), tail + start);
}

unsigned process_cpu_count(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (unsigned)CPU_COUNT(&set) : 1;
}

bool process_can_isolate(Launch launch, Error *error)
{
    const char *const argv[] = {"/bin/sh", "-c", ":", NULL};
    launch.argv = argv;
    Process process;
    return process_start(&process, &launch, error) && await_report(&process, error);
}
