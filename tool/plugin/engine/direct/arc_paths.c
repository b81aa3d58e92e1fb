#include "engine/direct/arc_paths.h"

#include "callstack/frames.h"
#include "callstack/transfers.h"
#include "engine/direct/cpu.h"

#define ARC(member) FIELD(R9, Arc, member)
#define FRAME(member) FIELD(R10, Frame, member)

/* ---- When to use them ----
 * A miss costs as much as some fifty hits save. A program with more hot contexts than slots, such
 * as a compiler, does better without, so arcs are then only tried now and again. */

enum { MAX_MISSES_PER_REVIEW = 1 << 13, REVIEWS_PER_PAUSE = 64 };

static UInt miss_count, pause_left;

Bool arc_paths_are_used(void)
{
    return frames_have_nodes() && pause_left == 0;
}

Bool arc_paths_review(void)
{
    const Bool were_used = arc_paths_are_used();
    if (pause_left > 0)
        pause_left--;
    else if (miss_count > MAX_MISSES_PER_REVIEW)
        pause_left = REVIEWS_PER_PAUSE;
    miss_count = 0;
    return arc_paths_are_used() != were_used;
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
    miss_count++;
    frames_settle();
    if (!transfer_recache(site, target))
        return NULL;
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
