#include "engine/direct/dispatch.h"

#include "callstack/frames.h"
#include "callstack/transfers.h"
#include "engine/direct/arc_paths.h"
#include "engine/direct/cpu.h"
#include "engine/direct/recovery.h"
#include "engine/direct/routines.h"
#include "engine/direct/translate.h"
#include "options/options.h"
#include "pin/scheduler.h"
#include "util/arch.h"

#include <pub_tool_threadstate.h>

/* The core gets control at every so many overflows, which is about once a millisecond. */
enum { OVERFLOWS_PER_SLICE = 8 };

static Stay stay;
static Bool must_flush;

/* ---- Finding entries ---- */

static Bool needs_flush(void)
{
    return must_flush || cache_is_full();
}

static void flush_if_needed(void)
{
    if (LIKELY(!needs_flush()))
        return;
    cache_flush();
    routines_forget_entries();
    recovery_forget_marks();
    must_flush = False;
}

static Entry *translate_and_refresh(LinkKind kind, Addr address)
{
    Entry *const entry = translate(kind, address);
    thread_refresh_counters(thread_of(VG_(get_running_tid)()));
    return entry;
}

static const Entry *entry_for(LinkKind kind, Addr address)
{
    flush_if_needed();
    const Entry *const entry = cache_find(kind, address);
    if (entry)
        return entry;
    cache_place(NULL);
    return translate_and_refresh(kind, address);
}

static const UChar *find_return(void)
{
    const Entry *const entry = entry_for(ENTRY_RETURN, cpu.target);
    routines_expect_return(entry);
    return entry->code;
}

static const UChar *complete_link(Link *link)
{
    if (needs_flush())
        return entry_for(link->kind, link->target)->code;
    Entry *entry = cache_find(link->kind, link->target);
    const Bool survives = entry || !cache_place(link);
    if (!entry)
        entry = translate_and_refresh(link->kind, link->target);
    if (survives)
        link_connect(link, entry);
    return entry->code;
}

/* ---- Leaving ---- */

static const UChar *leave_at(Addr address)
{
    cpu.guest->guest_RIP = address;
    return NULL;
}

/* The block has yet to run, so if the thread leaves, its count is taken back. It then overflows
 * again when it does run. */
static const UChar *poll(const Link *link)
{
    static UInt overflows;
    const Bool ends_slice = ++overflows % OVERFLOWS_PER_SLICE == 0;
    stay.overflows++;
    if (link->counter != OWN_COUNTER)
        cpu_engine_state()->counters[link->counter] += 0x10000 - ends_slice;
    if (!ends_slice)
        return link->jump + 4;
    cpu.guest->host_EvC_COUNTER = 0;
    return leave_at(link->target);
}

static const UChar *follow(Link *link)
{
    switch (link->kind) {
    case EXIT_TO_VEX:
        stay.needs_vex = True;
        return leave_at(link->target);
    case EXIT_STALE:
        cache_drop(cache_find(ENTRY_BLOCK, link->target));
        return entry_for(ENTRY_BLOCK, link->target)->code;
    case EXIT_POLL:
        return poll(link);
    default:
        return complete_link(link);
    }
}

/* ---- Helpers ---- */

static TransferHelper *helper_for(ActionKind kind)
{
    const TransferHelpers *const helpers = transfer_helpers();
    switch (kind) {
    case ACTION_CALL:
        return helpers->call;
    case ACTION_JUMP:
        return helpers->jump;
    case ACTION_BIND:
        return helpers->bind;
    case ACTION_LEAVE_PLT:
        return helpers->leave_plt;
    default:
        return helpers->ret;
    }
}

static const UChar *run_helper(ActionKind kind)
{
    if (kind == ACTION_PREEMPT) {
        scheduler_preempt(cpu.operand, cpu.target);
        return leave_at(cpu.target);
    }
    const Addr sp = cpu.guest->guest_RSP + (kind == ACTION_RETURN ? ARCH_CALL_PUSHES : 0);
    helper_for(kind)((Site *)cpu.operand, cpu.target, sp, cpu_engine_state()->clock);
    return cpu.resume;
}

static const UChar *serve(void)
{
    frames_settle();
    switch (cpu.reason) {
    case REASON_LINK:
        return follow((Link *)cpu.operand);
    case REASON_INDIRECT_JUMP:
        return entry_for(ENTRY_INDIRECT_JUMP, cpu.target)->code;
    case REASON_INDIRECT_CALL:
        return entry_for(ENTRY_INDIRECT_CALL, cpu.target)->code;
    case REASON_RETURN:
        return find_return();
    default:
        return run_helper(cpu.reason - REASON_HELPER);
    }
}

/* ---- The interface ---- */

void dispatch_start(void)
{
    cache_start((SizeT)options.code_cache << 10);
    cpu_start(serve);
    routines_start();
    must_flush = True;
    flush_if_needed();
}

Stay dispatch_run(VexGuestAMD64State *guest, Addr address)
{
    stay = (Stay){0};
    if (arc_paths_review())
        routines_rewrite_helpers();
    cpu_run(guest, entry_for(ENTRY_BLOCK, address)->code);
    return stay;
}

/* Nothing discards code from a helper, so no thread is in the cache. */
void dispatch_discard(Span span, Bool spares_checked)
{
    if (span.end - span.start > 1UL << 47)
        must_flush = True;
    else if (!must_flush)
        cache_drop_range(span, spares_checked);
}
