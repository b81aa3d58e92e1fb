/* The builder's private state: how it finds an item again, and how near the sums are to their
 * bound. */
#ifndef IRGRIND_PROFILE_BUILDER_STATE_H
#define IRGRIND_PROFILE_BUILDER_STATE_H

#include "base/index.h"

typedef enum {
    KEY_FUNCTION,
    KEY_POSITION,
    KEY_EDGE,
    KEY_SITE,
    KEY_NOTE,
    KEY_OBJECT,
    KEY_BLOCK,
    KEY_CALL_INSTRUCTION,
    KEY_INLINED_CALL,
    KEY_INSTRUCTION,
    KEY_SOURCE,
    KEY_THREAD,

    KEY_KINDS
} KeyKind;

struct ProfileKeys {
    Index index[KEY_KINDS];
    uint32_t last_position; /* neighbouring instructions mostly share a line */
    uint32_t records;       /* the latest Function.record */
    uint64_t *event_magnitudes;
    uint64_t call_magnitude;
    uint64_t extension_magnitude;
};

#endif
