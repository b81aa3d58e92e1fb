/* Records what the levers could not pin, and whether it happened in the counted region. */
#ifndef IRGRIND_PLUGIN_PIN_UNPINNED_H
#define IRGRIND_PLUGIN_PIN_UNPINNED_H

#include "util/shared_state.h"

/* Notes why the count may not repeat. Only for when a lever is in force. */
void note_unpinned(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Adds to the log that the processes share, or notes that it could not. */
void publish_record(SharedRecord record);

#endif
