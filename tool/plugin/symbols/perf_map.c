#include "symbols/perf_map.h"

static WordFM *by_start;

static NamedCode *last_at_or_before(Addr address)
{
    UWord code = 0;
    if (by_start && !VG_(lookupFM)(by_start, NULL, &code, address))
        VG_(findBoundsFM)(by_start, NULL, &code, NULL, NULL, 0, 0, ~0UL, 0, address);
    return (NamedCode *)code;
}

void perf_map_add(const NamedCode *code)
{
    if (!by_start)
        by_start = VG_(newFM)(VG_(malloc), "irgrind.perf_map", VG_(free), NULL);
    NamedCode *const copy = VG_(malloc)("irgrind.perf_map", sizeof *copy);
    *copy = *code;
    VG_(addToFM)(by_start, code->span.start, (UWord)copy);
}

Span perf_map_remove(Span span)
{
    Span reached = {0, 0};
    for (NamedCode *code; span.start < span.end && (code = last_at_or_before(span.end - 1)) &&
                          code->span.end > span.start;) {
        if (code->function)
            reached = (Span){code->span.start, MAX(reached.end, code->span.end)};
        VG_(delFromFM)(by_start, NULL, NULL, code->span.start);
        VG_(free)(code);
    }
    return reached;
}

NamedCode *perf_map_find(Addr address)
{
    NamedCode *const code = last_at_or_before(address);
    return code && span_holds(code->span, address) ? code : NULL;
}
