#include "count/call_sites.h"

#include "util/pairmap.h"

static PairMap by_position;

/* Clearing costs no more than filling did, and spares each call a check. */
static Site end_of_list, *cached = &end_of_list;

void site_cache_target(Site *site, Addr target)
{
    site->target = target;
    site->caller_node = NULL;
    if (!site->next_cached) {
        site->next_cached = cached;
        cached = site;
    }
}

void sites_clear_caches(void)
{
    while (cached != &end_of_list) {
        Site *const site = cached;
        site_cache_target(site, NO_TARGET);
        cached = site->next_cached;
        site->next_cached = NULL;
    }
}

void sites_forget_return_codes(void)
{
    for (SizeT i = 0; i < by_position.capacity; i++)
        if (by_position.slots[i].value)
            ((Site *)by_position.slots[i].value)->return_code = 0;
}

Site *site_at(Context *caller, Addr offset)
{
    Site *site = pairmap_find(&by_position, caller, offset);
    if (site)
        return site;
    site = NEW(Site);
    site->target = NO_TARGET;
    site->caller = caller;
    site->run = run_of_position(RUN_CALL_SITE, caller->function, offset, 0);
    site->counter_offset = site->run->counter * sizeof(ULong);
    pairmap_add(&by_position, caller, offset, site);
    return site;
}

Site *site_unknown(void)
{
    static Site *site;
    if (!site)
        site = site_at(&function_synthetic("(unknown caller)")->plain, 0);
    return site;
}
