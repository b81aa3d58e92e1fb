#include "engine/direct/arc_paths.h"

#include "callstack/frames.h"
#include "callstack/transfers.h"
#include "engine/direct/cpu.h"

#define ARC(member) FIELD(R9, Arc, member)
#define FRAME(member) FIELD(R10, Frame, member)

/* ---- When to use them ----
 * A miss costs as much as some fifty hits save. A program with more hot contexts than slots, such
 * as a compiler, does better without, so arcs then pause, for longer after each trial that fails.
 */

enum { INSTRUCTIONS_PER_MISS = 2048, TRIAL = 16 << 20, LONGEST_PAUSE = 1 << 30 };

/* The stretch of instructions since the last decision. */
static struct {
    Bool is_pause;
    ULong start, misses;
} period;

static ULong pause_length = TRIAL;

Bool arc_paths_are_used(void)
{
    return frames_have_nodes() && !period.is_pause;
}

Bool arc_paths_review(void)
{
    const ULong now = threads_total_clock(), length = now - period.start;
    const Bool was_pause = period.is_pause;
    if (!frames_have_nodes() || length < (was_pause ? pause_length : TRIAL))
        return False;
    period.is_pause = !was_pause && period.misses * INSTRUCTIONS_PER_MISS > length;
    period.start = now;
    period.misses = 0;
    if (!was_pause)
        pause_length = period.is_pause ? MIN(4 * pause_length, LONGEST_PAUSE) : TRIAL;
    return period.is_pause != was_pause;
}

/* ---- Finding one ---- */

static void load_caller(void)
{
    mov(R10, VARIABLE(active.top));
    mov(R10, FRAME(node));
}

/* Follows load_caller. */
static UInt compare(Bool has_fixed_target, Jump *differs)
{
    cmp(RCX, ARC(site));
    differs[0] = jcc(IF_NOT_EQUAL, NULL);
    cmp(R10, ARC(caller));
    differs[1] = jcc(IF_NOT_EQUAL, NULL);
    if (has_fixed_target)
        return 2;
    mov(R10, VARIABLE(cpu.target));
    cmp(R10, ARC(target));
    differs[2] = jcc(IF_NOT_EQUAL, NULL);
    return 3;
}

UInt arc_path_find(Bool has_fixed_target, Jump *misses)
{
    load_caller();
    mov(dword(R9), dword(R10));
    crc32(R9, RCX);
    if (!has_fixed_target)
        crc32(R9, VARIABLE(cpu.target));
    and_(dword(R9), imm(sizeof arcs - sizeof(Arc)));
    add(dword(R9), imm((Long)arcs));
    return compare(has_fixed_target, misses);
}

void arc_path_find_again(Bool has_fixed_target, const UChar *found)
{
    load_caller();
    xor_(dword(R9), imm(sizeof(Arc)));
    Jump differs[3];
    const UInt count = compare(has_fixed_target, differs);
    jmp(found);
    for (UInt i = 0; i < count; i++)
        land(differs[i]);
    xor_(dword(R9), imm(sizeof(Arc)));
}

/* A node's path has every function that is open, so `is_inner` holds for as long as the arc does.
 * That is not so for a merged node, but transfer_recache never finds one. */
Arc *arc_path_fill(Site *site, Addr target, Arc *slot)
{
    frames_settle();
    if (!transfer_recache(site, target))
        return NULL;
    period.misses++;
    arcs_make_room(slot);
    *slot = (Arc){.site = site,
                  .caller = site->caller_node,
                  .target = target,
                  .edge = site->edge,
                  .node = site->callee_node,
                  .return_code = site->return_code,
                  .is_inner = active.depths[site->depth_offset / sizeof(UInt)] > 0};
    return slot;
}

/* ---- Frames ---- */

void arc_path_push(void)
{
    mov(VARIABLE(active.top), R10);
    movq(FRAME(entered), CLOCK);
    mov(RCX, ARC(node));
    mov(FRAME(node), RCX);
    mov(RCX, VARIABLE(active.mask));
    sub(ARC(calls), RCX);
}

void arc_path_charge(void)
{
    movq(RCX, CLOCK);
    sub(RCX, FRAME(entered));
    and_(RCX, VARIABLE(active.mask));
    mov(R9, FRAME(arc));
    add(ARC(time), RCX);
    mov(dword(R9), ARC(return_code));
}
