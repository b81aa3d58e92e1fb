/* The events that may be counted besides Ir: callgrind's, in its order. */
#ifndef IRGRIND_PLUGIN_COUNT_EVENTS_H
#define IRGRIND_PLUGIN_COUNT_EVENTS_H

#include "util/common.h"

typedef enum {
    EVENT_DR,
    EVENT_DW,
    EVENT_I1MR,
    EVENT_D1MR,
    EVENT_D1MW,
    EVENT_ILMR,
    EVENT_DLMR,
    EVENT_DLMW,
    EVENT_BC,
    EVENT_BCM,
    EVENT_BI,
    EVENT_BIM,
    EVENT_GE,
    EVENT_SYS_COUNT,
    EVENT_SYS_TIME,
    EVENT_SYS_CPU_TIME,
    EVENT_KINDS
} Event;

/* Those that the options ask for. A *vector* has a ULong for each of them, by column. */
typedef struct {
    UInt count; /* 0 in most runs */
    Event by_column[EVENT_KINDS];
    UChar column[EVENT_KINDS]; /* by Event, for those that are on */
} Events;

extern Events extra_events;

/* Fills in `extra_events`. Call once the options are final. */
void events_start(void);

/* As in a profile's `events:` line. */
const HChar *event_name(Event event);

/* A vector of zeros, for VG_(free). */
ULong *events_new_vector(void);

/* Adds one vector to another. */
static inline void events_add(ULong *sums, const ULong *vector)
{
    for (UInt i = 0; i < extra_events.count; i++)
        sums[i] += vector[i];
}

#endif
