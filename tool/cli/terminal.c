#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LOG_WIDTH = 160 };

static size_t width_of(int descriptor)
{
    const char *const columns = getenv("COLUMNS");
    const long asked = columns ? strtol(columns, NULL, 10) : 0;
    if (asked > 0)
        return (size_t)asked;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : LOG_WIDTH;
}

bool cli_takes_sequences(FILE *stream)
{
    const char *const type = getenv("TERM");
    return isatty(fileno(stream)) && !(type && strcmp(type, "dumb") == 0);
}

Terminal cli_terminal(FILE *stream, bool full_names)
{
    const char *const no_colour = getenv("NO_COLOR");
    return (Terminal){
        .width = full_names ? 0 : width_of(fileno(stream)),
        .colour = cli_takes_sequences(stream) && !(no_colour && *no_colour),
    };
}
