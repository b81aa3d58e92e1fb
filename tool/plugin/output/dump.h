/* Writes the costs so far as the next part of the process's series of profiles. */
#ifndef IRGRIND_PLUGIN_OUTPUT_DUMP_H
#define IRGRIND_PLUGIN_OUTPUT_DUMP_H

#include "count/threads.h"

typedef struct {
    const HChar *base; /* see file_names.h */
    UInt parts;        /* written so far */
    ULong total;       /* their Ir */
    Bool failed;       /* one of them could not be written */
} Series;

/* Starts or continues a series. False, with a message, if its base cannot be written. */
Bool dump_start(Series start);

/* The series so far. */
const Series *dump_series(void);

/* The vector of the events in its parts since the last exec. */
const ULong *dump_events(void);

/* Writes and zeroes the costs so far: under --separate-threads only those of `thread`, unless that
 * is NULL. A failure is reported, and sets `failed`. */
void dump_part(const Thread *thread, const HChar *trigger);

/* Writes all costs as the last part. */
void dump_last_part(const HChar *trigger);

/* Renames the last part to its number, because an exec failed and the process goes on. */
void dump_reopen_series(void);

/* Zeroes the costs that dump_part would write. */
void dump_zero(const Thread *thread);

#endif
