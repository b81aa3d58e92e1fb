/* What a reader of the profile should be told besides the costs. Each note is kept once and goes
 * into every later part. */
#ifndef IRGRIND_PLUGIN_UTIL_NOTES_H
#define IRGRIND_PLUGIN_UTIL_NOTES_H

#include "util/names.h"

typedef struct Note {
    const HChar *keyword;
    const Name *text;
    Bool is_inside; /* of a reason: it came up while instructions were being counted */
    struct Note *next;
} Note;

/* Notes a warning, and prints it the first time. */
void note_warning(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Notes why the count may not repeat. The levers call this through note_unpinned. */
void note_reason(const HChar *reason, Bool is_inside);

/* Notes which form of the C library `steady` has found to price. */
void note_priced(const HChar *form);

/* Call when the costs so far are thrown away: all that has happened is then outside the count. */
void notes_zero(void);

/* The oldest note, or NULL. */
const Note *notes_first(void);

#endif
