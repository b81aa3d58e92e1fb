#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Less than this is read before anyone could wonder. */
enum { QUIET_BYTES = 16 << 20 };

static void draw(void *context, const char *path, uint64_t done, uint64_t size, bool finished)
{
    (void)context;
    if (done < QUIET_BYTES)
        return;
    fputs("\r\033[K", stderr);
    if (finished)
        return;
    /* Cut short, because a line that wraps cannot be erased. */
    fprintf(stderr, "Reading %.48s: %" PRIu64 " MB", basename(path), done / 1000000);
    if (size >= done)
        fprintf(stderr, " (%.0f%%)", 100 * (double)done / (double)size);
}

ReadOptions cli_read_options(void)
{
    const char *const terminal = getenv("TERM");
    const bool can_draw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (ReadOptions){.progress = can_draw ? draw : NULL};
}
