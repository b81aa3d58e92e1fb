#include "engine/vex/settings.h"

#include "count/events.h"
#include "engine/direct/direct_engine.h"
#include "options/options.h"
#include "util/private_core.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>

/* Half of a short benchmark's code is glibc's loader starting it, and most of that runs once.
 * Start-up ends in the program itself, which has no soname. */
static Bool is_start_up(Addr address)
{
    static Bool has_started;
    if (has_started || extra_events.count) /* optimising drops accesses and branches */
        return False;
    const DebugInfo *const object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
    const HChar *const soname = object ? VG_(DebugInfo_get_soname)(object) : NULL;
    has_started = !soname || VG_(strcmp)(soname, "NONE") == 0;
    return !has_started && VG_(string_match)("ld-linux*", soname);
}

/* The rest stays as Valgrind has it. Longer blocks and the older register
 * allocator each gain under 1%, or lose. Optimising at level 1 gains 2% on short runs and nothing
 * on long ones, and risks slower vector code. */
void vex_set_defaults(void)
{
    core_skips_optimising = is_start_up;
    core_discards_block = direct_takes;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

void vex_finish_settings(void)
{
    /* Chasing merges nearby branches, and instructions that they skip would be counted. */
    VG_(clo_vex_control).guest_chase = False;
    /* Unrolling hides the backward jumps at which a thread may be preempted. */
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    core_skips_ir_checks = !options.check_ir;

    /* Whoever asks for precise registers everywhere means code from files as well. */
    if (VG_(clo_vex_control).iropt_register_updates_default > VexRegUpdUnwindregsAtMemAccess &&
        VG_(clo_px_file_backed) == VexRegUpdSpAtMemAccess)
        VG_(clo_px_file_backed) = VG_(clo_vex_control).iropt_register_updates_default;
}
