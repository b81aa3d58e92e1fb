#include "output/event_columns.h"

#include "output/out_file.h"
#include "simulate/caches.h"

void put_cache_descriptions(void)
{
    static const HChar *const names[CACHE_LEVELS] = {"I1", "D1", "LL"};
    for (CacheLevel level = 0; level < CACHE_LEVELS; level++) {
        const Geometry geometry = caches[level].geometry;
        put_format("desc: %s cache: %s", names[level], options.as_cachegrind ? "        " : "");
        if (options.cache_sim || options.as_cachegrind) {
            put_format("%llu B, %u B, ", geometry.size, geometry.line);
            if (geometry.ways == 1)
                put_text("direct-mapped");
            else
                put_format("%u-way associative", geometry.ways);
        }
        put_char('\n');
    }
}

/* Which of a vector's columns a file has in that place. */
static UInt column_at(UInt place)
{
    static const Event of_cachegrind[] = {EVENT_I1MR, EVENT_ILMR, EVENT_DR,   EVENT_D1MR,
                                          EVENT_DLMR, EVENT_DW,   EVENT_D1MW, EVENT_DLMW};
    return options.as_cachegrind && options.cache_sim && place < COUNT_OF(of_cachegrind)
               ? extra_events.column[of_cachegrind[place]]
               : place;
}

void put_event_names(void)
{
    const Long unit = options.systime_unit;
    if (unit)
        put_format("event: sysTime : sysTime (elapsed %ss)\n", unit == 1      ? "n"
                                                               : unit == 1000 ? "u"
                                                                              : "m");
    if (unit == 1)
        put_text("event: sysCpuTime : sysCpuTime (system cpu ns)\n");
    put_text("events: Ir");
    for (UInt place = 0; place < extra_events.count; place++)
        put_format(" %s", event_name(extra_events.by_column[column_at(place)]));
    put_char('\n');
}

void put_costs(ULong instructions, const ULong *vector)
{
    UInt count = extra_events.count;
    while (count > 0 && !options.as_cachegrind && (!vector || vector[count - 1] == 0))
        count--;
    put_field(instructions);
    for (UInt place = 0; place < count; place++)
        put_field(vector ? vector[column_at(place)] : 0);
}
