#include "cli/read_progress.h"

#include "base/escape.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    char *const name = escape_copy(ESCAPE_TERMINAL, basename(path));
    fprintf(stderr, "Reading %.48s: %" PRIu64 " MB", name, done / 1000000);
    free(name);
    if (size >= done)
        fprintf(stderr, " (%.0f%%)", 100 * (double)done / (double)size);
}

ReadOptions cli_read_options(void)
{
    return (ReadOptions){.progress = cli_takes_sequences(stderr) ? draw : NULL};
}
