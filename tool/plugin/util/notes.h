/* What a reader of the profile should be told besides the costs. Each note is kept once and goes
 * into every later part. */
#ifndef IRGRIND_PLUGIN_UTIL_NOTES_H
#define IRGRIND_PLUGIN_UTIL_NOTES_H

#include "util/names.h"

typedef struct Note {
    const HChar *keyword;
    const Name *text;
    struct Note *next;
} Note;

/* Notes a warning, and prints it the first time. */
void note_warning(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Notes why the count may not repeat. Only for when a determinism lever is in force. */
void note_unpinned(const HChar *reason);

/* The oldest note, or NULL. */
const Note *notes_first(void);

#endif
