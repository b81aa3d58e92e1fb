#include "cli/terminal.h"

#include "base/escape.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    LOG_WIDTH = 160,
    QUIET_BYTES = 16 << 20, /* of a profile: read before anyone could wonder */
};

static bool has_progress_line;

static size_t width_of(int descriptor)
{
    const char *const columns = getenv("COLUMNS");
    const long asked = columns ? strtol(columns, NULL, 10) : 0;
    if (asked > 0)
        return (size_t)asked;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : LOG_WIDTH;
}

static bool takes_sequences(FILE *stream)
{
    const char *const type = getenv("TERM");
    return isatty(fileno(stream)) && !(type && strcmp(type, "dumb") == 0);
}

Terminal cli_terminal(FILE *stream, bool full_names)
{
    const char *const no_colour = getenv("NO_COLOR");
    return (Terminal){
        .width = full_names ? 0 : width_of(fileno(stream)),
        .colour = takes_sequences(stream) && !(no_colour && *no_colour),
    };
}

void cli_progress(const char *format, ...)
{
    if (!takes_sequences(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *const raw = mem_vprintf(format, arguments);
    va_end(arguments);
    char *const line = escape_copy(ESCAPE_TERMINAL, raw);
    char *const fitted =
        text_shorten(line, width_of(STDERR_FILENO) - 1); /* or it could not be erased */
    fprintf(stderr, "\r%s\033[K", fitted);
    has_progress_line = true;
    free(fitted);
    free(line);
    free(raw);
}

void cli_progress_erase(void)
{
    if (has_progress_line)
        fputs("\r\033[K", stderr);
    has_progress_line = false;
}

static void show_reading(const char *path, uint64_t done, uint64_t size, bool finished)
{
    if (finished)
        cli_progress_erase();
    else if (done >= QUIET_BYTES && size >= done)
        cli_progress("Reading %s: %" PRIu64 " MB (%.0f%%)", basename(path), done / 1000000,
                     100 * (double)done / (double)size);
    else if (done >= QUIET_BYTES)
        cli_progress("Reading %s: %" PRIu64 " MB", basename(path), done / 1000000);
}

ReadOptions cli_read_options(void)
{
    return (ReadOptions){.progress = show_reading};
}
