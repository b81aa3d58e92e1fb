/* Shows a running tool's reply to the monitor command `status internal`. */
#ifndef IRGRIND_REPORT_CONTROL_STATUS_H
#define IRGRIND_REPORT_CONTROL_STATUS_H

#include "base/error.h"

#include <stdio.h>

typedef struct {
    bool statistics;
    bool backtraces;
    bool costs;         /* of each thread, and in backtraces of each open call */
    const char *events; /* the costs to show, between commas; NULL for all */
} StatusView;

/* Prints what `view` asks for, in callgrind_control's layout. Fails, and prints nothing, if
 * `text` is another kind of reply or lacks one of the events. */
bool status_print(const char *text, const StatusView *view, FILE *out, Error *error);

#endif
