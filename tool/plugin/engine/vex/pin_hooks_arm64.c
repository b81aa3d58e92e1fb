#include "engine/vex/pin_hooks.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/processor.h"

void *pin_hook_for(const IRCallee *helper)
{
    if (!(options.levers & LEVER_CLOCK))
        return NULL;
    if (VG_STREQ(helper->name, "arm64g_dirtyhelper_MRS_CNTVCT_EL0"))
        return clock_read_counter;
    if (VG_STREQ(helper->name, "arm64g_dirtyhelper_MRS_CNTFRQ_EL0"))
        return processor_counter_frequency;
    return NULL;
}
