/* Finds and loads source files as they are now, for annotate and for pages. */
#ifndef IRGRIND_REPORT_SOURCE_SEARCH_H
#define IRGRIND_REPORT_SOURCE_SEARCH_H

#include "base/strvec.h"

#include <time.h>

typedef struct {
    const char *folder; /* the include folder that had it, or "" */
    char *text;         /* for free() */
    size_t size;
    time_t modified;
} Source;

/* Tries `name` as it is, then under each of `includes`. A profile may name anything, so only
 * regular files count: a pipe or a device is never opened. */
bool source_load(Source *source, const char *name, const StrVec *includes);

#endif
