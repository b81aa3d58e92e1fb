#include "engine/direct/direct_engine.h"

#include "engine/direct/cache.h"
#include "engine/direct/cpu.h"
#include "engine/direct/dispatch.h"
#include "engine/direct/recovery.h"
#include "engine/direct/source.h"
#include "options/options.h"
#include "options/patterns.h"
#include "util/pairmap.h"
#include "util/private_core.h"

#include <pub_tool_machine.h>

/* A trip from VEX to the cache and back costs what VEX takes for some 300 instructions. An address
 * is left to VEX once it has begun this many stays without a loop's counter overflowing, which
 * happens about every million instructions. So a loop full of x87 code moves over block by block.
 */
enum { MAX_SHORT_STAYS = 4096 };

/* An address at which VEX has passed control to us. */
typedef struct {
    Addr address;
    UInt short_stays;
} EntryPoint;

static Bool is_running;
static PairMap entry_points;

/* ---- From VEX and back ---- */

Bool direct_takes(Addr address)
{
    if (!is_running)
        return False;
    const EntryPoint *const point = pairmap_find(&entry_points, NULL, address);
    return !(point && point->short_stays >= MAX_SHORT_STAYS) && source_is_direct(address);
}

static void run(VexGuestAMD64State *guest, EntryPoint *point)
{
    const Stay stay = dispatch_run(guest, point->address);
    if (stay.overflows > 0)
        point->short_stays = 0;
    if (!stay.needs_vex)
        return;
    if (guest->guest_RIP == point->address) {
        /* The code has changed since one engine or the other read it. */
        core_discard_range((Span){point->address, point->address + 1});
    } else if (++point->short_stays == MAX_SHORT_STAYS) {
        /* Beside a system call the trip is nothing. */
        if (source_is_system_call(guest->guest_RIP))
            point->short_stays = 0;
        else
            core_discard_vex_range((Span){point->address, point->address + 1});
    }
}

static EntryPoint *entry_point_at(Addr address)
{
    EntryPoint *point = pairmap_find(&entry_points, NULL, address);
    if (!point) {
        point = NEW(EntryPoint);
        point->address = address;
        pairmap_add(&entry_points, NULL, address, point);
    }
    return point;
}

void direct_emit_entry(IRSB *out, Addr address, const VexGuestLayout *layout)
{
    IRExpr **const arguments =
        mkIRExprVec_2(IRExpr_GSPTR(), mkIRExpr_HWord((HWord)entry_point_at(address)));
    IRDirty *const call = unsafeIRDirty_0_N(0, "direct", run, arguments);
    const UShort first = offsetof(VexGuestAMD64State, guest_RAX);
    call->nFxState = 1;
    call->fxState[0] = (__typeof__(call->fxState[0])){
        Ifx_Modify, first, sizeof(VexGuestAMD64State) + sizeof(EngineState) - first, 0, 0};
    addStmtToIRSB(out, IRStmt_IMark(address, 1, 0));
    addStmtToIRSB(out, IRStmt_Dirty(call));

    const IRTemp next = newIRTemp(out->tyenv, Ity_I64);
    addStmtToIRSB(out, IRStmt_WrTmp(next, IRExpr_Get(layout->offset_IP, Ity_I64)));
    out->next = IRExpr_RdTmp(next);
    out->jumpkind = Ijk_Boring;
}

/* ---- The core's events ---- */

void direct_note_unmapping(Addr start, SizeT size)
{
    if (is_running)
        dispatch_discard((Span){start, start + size}, False);
}

void direct_note_writable(Addr start, SizeT size)
{
    if (is_running)
        dispatch_discard((Span){start, start + size}, True);
}

/* A debugger's breakpoints and steps are in VEX's translations, so from its first, all code is. */
static void on_discard(Span span, Bool is_for_debugger)
{
    direct_note_unmapping(span.start, span.end - span.start);
    if (is_for_debugger && is_running) {
        is_running = False;
        core_discard_translations();
    }
}

void direct_start_thread(ThreadId tid)
{
    if (is_running) {
        cpu_note_thread(tid);
        recovery_start_thread(tid);
    }
}

void direct_correct_counts(Thread *thread)
{
    recovery_correct_counts(thread);
}

/* The first three call a helper for every run or jump, which is slower here than on VEX. */
static Bool options_need_vex(void)
{
    return options.split_context || (patterns_triggers() & TRIGGER_SKIP) || options.collect_jumps ||
           options.dump_every_bb || core_expects_debugger();
}

void direct_start(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    if (options.engine != ENGINE_DIRECT || options_need_vex() || extra_events.count ||
        !(host.hwcaps & VEX_HWCAPS_AMD64_AVX))
        return;
    is_running = True;
    dispatch_start();
    core_hooks = (CoreHooks){.before_fault = recovery_before_fault,
                             .after_fault = recovery_cancel,
                             .on_discard = on_discard};
}

void direct_finish(void)
{
    is_running = False;
    cache_release();
}
