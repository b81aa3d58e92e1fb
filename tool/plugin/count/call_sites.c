#include "count/call_sites.h"

#include "util/pairmap.h"

static PairMap by_position;

Site *site_at(Context *caller, Addr offset)
{
    Site *site = pairmap_find(&by_position, caller, offset);
    if (site)
        return site;
    site = NEW(Site);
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
