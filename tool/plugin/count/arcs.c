#include "count/arcs.h"

_Static_assert(sizeof(Arc) == 64, "one cache line");

Arc arcs[ARC_SLOTS] __attribute__((aligned(2 * sizeof(Arc))));

/* So that clearing costs no more than filling did. */
static UShort filled[ARC_SLOTS];
static UInt filled_count;

static void write_back(const Arc *arc)
{
    arc->edge->calls += arc->calls;
    arc->edge->inclusive += arc->is_inner ? 0 : arc->time;
    arc->node->calls += arc->calls;
    arc->node->self += arc->time;
    arc->caller->self -= arc->time;
}

void arcs_make_room(Arc *slot)
{
    Arc *const taken = slot->site ? &arcs[(slot - arcs) ^ 1] : slot;
    if (taken->site)
        write_back(taken);
    else
        filled[filled_count++] = (UShort)(taken - arcs);
    *taken = *slot;
}

void arcs_clear(void)
{
    while (filled_count > 0) {
        Arc *const arc = &arcs[filled[--filled_count]];
        write_back(arc);
        arc->site = NULL;
    }
}

void arcs_clear_with_sites(void)
{
    arcs_clear();
    sites_clear_caches();
}

void arcs_note_change(const Site *site)
{
    if (site->edge)
        arcs_clear();
}
