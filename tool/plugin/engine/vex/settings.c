#include "engine/vex/settings.h"

#include "options/options.h"
#include "util/private_core.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_transtab.h>

Translation translation;

/* Half of a short benchmark's code is glibc's loader starting it, and most of that runs once.
 * Start-up ends in the program itself, which has no soname. */
static Bool is_start_up(Addr address)
{
    static Bool has_started;
    if (has_started)
        return False;
    const DebugInfo *const object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
    const HChar *const soname = object ? VG_(DebugInfo_get_soname)(object) : NULL;
    has_started = !soname || VG_(strcmp)(soname, "NONE") == 0;
    return !has_started && VG_(string_match)("ld-linux*", soname);
}

void translation_set_defaults(void)
{
    core_skips_optimising = is_start_up;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

void translation_start(void)
{
    /* Chasing merges nearby branches, and instructions that they skip would be counted. */
    VG_(clo_vex_control).guest_chase = False;
    translation.keeps_clock = options.follow_calls || options.levers;

    /* Whoever asks for precise registers everywhere means code from files as well. */
    if (VG_(clo_vex_control).iropt_register_updates_default > VexRegUpdUnwindregsAtMemAccess &&
        VG_(clo_px_file_backed) == VexRegUpdSpAtMemAccess)
        VG_(clo_px_file_backed) = VG_(clo_vex_control).iropt_register_updates_default;
    translation.expects_faults = VG_(clo_px_file_backed) > VexRegUpdSpAtMemAccess;
}

void translation_discard_all(void)
{
    VG_(discard_translations_safely)(VKI_PAGE_SIZE, ~(SizeT)0 - VKI_PAGE_SIZE, "irgrind");
}

void translation_keep_clock(void)
{
    if (!translation.keeps_clock) {
        translation.keeps_clock = True;
        translation_discard_all();
    }
}

/* Every Rust program has this handler, and none outlives it. Being ready for faults would slow them
 * all by a fifth. */
static Bool only_reports_overflow(Addr handler)
{
    const HChar *name;
    return VG_(get_fnname)(VG_(current_DiEpoch)(), handler, &name) &&
           VG_(string_match)("std*::stack_overflow::imp::signal_handler*", name);
}

void translation_note_fault_handler(Addr handler)
{
    if (translation.expects_faults || !core_can_retranslate() || only_reports_overflow(handler))
        return;
    translation.expects_faults = True;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtMemAccess;
    core_retranslate();
}
