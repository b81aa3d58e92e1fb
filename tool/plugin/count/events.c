#include "count/events.h"

#include "options/options.h"

Events extra_events;

static void add_events(Bool are_on, Event first, Event last)
{
    for (Event event = first; are_on && event <= last; event++) {
        extra_events.column[event] = (UChar)extra_events.count;
        extra_events.by_column[extra_events.count++] = event;
    }
}

void events_start(void)
{
    add_events(options.cache_sim, EVENT_DR, EVENT_DLMW);
    add_events(options.branch_sim, EVENT_BC, EVENT_BIM);
    add_events(options.collect_bus, EVENT_GE, EVENT_GE);
    add_events(options.systime_unit != 0, EVENT_SYS_COUNT,
               options.systime_unit == 1 ? EVENT_SYS_CPU_TIME : EVENT_SYS_TIME);
}

const HChar *event_name(Event event)
{
    static const HChar *const names[EVENT_KINDS] = {
        "Dr", "Dw",  "I1mr", "D1mr", "D1mw", "ILmr",     "DLmr",    "DLmw",
        "Bc", "Bcm", "Bi",   "Bim",  "Ge",   "sysCount", "sysTime", "sysCpuTime"};
    return names[event];
}

ULong *events_new_vector(void)
{
    return VG_(calloc)("irgrind.events", extra_events.count, sizeof(ULong));
}
