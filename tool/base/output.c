#include "base/output.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The descriptor that `path` stands for, or -1. Opening such a path anew would truncate a file that
 * the shell opened for appending, and fails for a socket. */
static int named_descriptor(const char *path)
{
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const size_t length = prefix_length(path, folders[i]);
        if (!length)
            continue;
        char *end;
        const long number = strtol(path + length, &end, 10);
        if (end != path + length && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

/* Creates the temporary file beside the target. Unlike mkstemp, this honours the umask. */
static int create_temporary(Output *output)
{
    char *const folder = path_parent(output->target);
    int descriptor;
    unsigned attempt = 0;
    do {
        free(output->temporary);
        output->temporary = mem_printf("%s/.irgrind-%d-%u.tmp", folder, getpid(), attempt++);
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    free(folder);
    if (descriptor < 0) {
        free(output->temporary);
        output->temporary = NULL;
    }
    return descriptor;
}

static int open_descriptor(Output *output)
{
    const int named = named_descriptor(output->path);
    if (named >= 0)
        return fcntl(named, F_DUPFD_CLOEXEC, 0);

    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);

    output->target = realpath(output->path, NULL);
    if (!output->target)
        output->target = mem_strdup(output->path);
    const int descriptor = create_temporary(output);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

bool output_open(Output *output, const char *path, Error *error)
{
    *output = (Output){0};
    if (!*path)
        return error_set(error, "cannot write a file with an empty name");
    output->path = mem_strdup(path);
    const int descriptor = open_descriptor(output);
    if (descriptor >= 0 && (output->stream = fdopen(descriptor, "w")))
        return true;
    error_errno(error, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    output_discard(output);
    return false;
}

bool output_commit(Output *output, Error *error)
{
    const bool flushed = fflush(output->stream) == 0 && !ferror(output->stream);
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    const bool done =
        flushed && closed && (!output->temporary || rename(output->temporary, output->target) == 0);
    if (done) {
        free(output->temporary);
        output->temporary = NULL;
    } else {
        error_errno(error, "cannot write %s", output->path);
    }
    output_discard(output);
    return done;
}

void output_discard(Output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (Output){0};
}
