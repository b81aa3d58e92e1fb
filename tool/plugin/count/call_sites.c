#include "count/call_sites.h"

#include "util/pairmap.h"

static PairMap by_place;

Site *site_at(Context *caller, Addr offset)
{
    Site *site = pairmap_find(&by_place, caller, offset);
    if (site)
        return site;
    site = NEW(Site);
    site->caller = caller;
    site->borrowed = run_of_place(RUN_BORROWED, caller->function, offset, 0);
    site->borrowed_byte = site->borrowed->counter * sizeof(ULong);
    pairmap_add(&by_place, caller, offset, site);
    return site;
}

Site *site_of_nobody(void)
{
    static Site *site;
    if (!site)
        site = site_at(&function_make_up("(unknown caller)")->plain, 0);
    return site;
}
