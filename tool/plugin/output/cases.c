#include "output/cases.h"

#include "output/dump.h"
#include "util/shared_state.h"

#include <pub_tool_libcproc.h>

#define PREFIX "Client Request: "

/* Ours, since a process that runs beside this one may replace the shared label. */
static HChar own_trigger[sizeof PREFIX + MAX_CASE_LABEL];
static Int owner; /* 0 outside a case; a forked child inherits it, and is not the owner */

void case_begin(const HChar *label)
{
    VG_(snprintf)(shared_values->case_label, MAX_CASE_LABEL, "%s", label);
    VG_(snprintf)(own_trigger, sizeof own_trigger, PREFIX "%s", label);
    owner = VG_(getpid)();
    dump_zero(NULL);
}

void case_end(void)
{
    if (owner != VG_(getpid)())
        return;
    owner = 0;
    shared_values->case_label[0] = '\0';
    dump_part(NULL, own_trigger);
}

Bool case_is_under_way(void)
{
    return shared_values->case_label[0] != '\0';
}

const HChar *case_trigger_or(const HChar *usual)
{
    static HChar trigger[sizeof own_trigger];
    if (!case_is_under_way() || owner == VG_(getpid)())
        return usual;
    VG_(snprintf)(trigger, sizeof trigger, PREFIX "%s", shared_values->case_label);
    return trigger;
}
