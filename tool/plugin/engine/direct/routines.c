/* Computed targets are found in tables by their low 16 bits, and then checked in full. The flags
 * may be live, so an entry checks with LEA and JRCXZ.
 *
 * An indirect jump or call needs a branch of its own to be predicted, so its search is inline, and
 * short. It goes to the newest entry with those bits, which passes any other target on to the next
 * older one.
 *
 * A return finds its entry in the frame that it closes. A call that opens none puts its entry in
 * the table for returns, where it stays unless a deeper call has the same bits. The return puts the
 * entry on the stack and executes a real return, which the processor predicts since the call was
 * real too. */
#include "engine/direct/routines.h"

#include "callstack/calls.h"
#include "callstack/frames.h"
#include "engine/direct/cpu.h"
#include "options/options.h"

/* ---- Helpers ---- */

/* It has this much room, so that it can be written anew. Its `start` then stays. */
enum { HELPER_ROOM = 1024 };

typedef struct {
    UChar *room; /* NULL until it is needed */
    const UChar *start;
} Helper;

/* By ActionKind, variant, and whether it keeps the flags. */
static Helper helpers[ACTION_KINDS][PATH_VARIANTS][2];

static const UChar *write_return_helper(PathVariant variant);

/* The others have no free slot of the stack, and come back through cpu.resume. */
static Bool is_called(ActionKind kind)
{
    return kind == ACTION_CALL;
}

static const UChar *align_code(void)
{
    here = (UChar *)VG_ROUNDUP(here, CACHE_LINE);
    return here;
}

/* RCX has been spilled. */
static void begin_routine(Bool keeps_flags)
{
    spill(R10);
    spill(R9);
    if (keeps_flags)
        hold_flags();
}

static void end_routine(Bool keeps_flags)
{
    if (keeps_flags)
        release_flags();
    unspill(R9);
    unspill(R10);
    unspill(RCX);
}

static const UChar *write_helper(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    const UChar *const only_return = here;
    bare(RET);

    FastPath path = fast_path_begin(kind, variant, here);
    fast_path_store_target(&path);
    mov(VARIABLE(cpu.operand), RCX);
    if (is_called(kind))
        mov(VARIABLE(cpu.resume), imm((Long)only_return));
    end_routine(keeps_flags);
    cpu_emit_service(REASON_HELPER + kind);

    const UChar *const start = align_code();
    begin_routine(keeps_flags);
    fast_path_emit(&path);
    end_routine(keeps_flags);
    if (is_called(kind))
        bare(RET);
    else
        jmp_via(VARIABLE(cpu.resume));
    fast_path_end(&path);
    return start;
}

static void fill_room(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    Helper *const helper = &helpers[kind][variant][keeps_flags];
    UChar *const before = here;
    here = helper->room;
    const UChar *const start = kind == ACTION_RETURN ? write_return_helper(variant)
                                                     : write_helper(kind, variant, keeps_flags);
    tl_assert(here + sizeof(ULong) <= helper->room + HELPER_ROOM);
    tl_assert(!helper->start || helper->start == start);
    helper->start = start;
    here = before;
}

static const UChar *routine_for(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    Helper *const helper = &helpers[kind][variant][keeps_flags];
    if (!helper->room) {
        cache_switch_area();
        helper->room = here;
        here += HELPER_ROOM;
        cache_switch_area();
        fill_room(kind, variant, keeps_flags);
    }
    return helper->start;
}

void routines_rewrite_helpers(void)
{
    for (ActionKind kind = 0; kind < ACTION_KINDS; kind++)
        for (PathVariant variant = 0; variant < PATH_VARIANTS; variant++)
            for (UInt keeps_flags = 0; keeps_flags <= 1; keeps_flags++)
                if (helpers[kind][variant][keeps_flags].room)
                    fill_room(kind, variant, keeps_flags);
}

void emit_helper(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    const UChar *const routine = routine_for(kind, variant, keeps_flags);
    if (is_called(kind)) {
        call(routine);
        return;
    }
    mov(VARIABLE(cpu.resume), imm(0));
    UChar *const resume = here - 4;
    jmp(routine);
    __builtin_memcpy(resume, &here, 4);
}

/* ---- Computed targets ---- */

/* Writes a jump to `otherwise` unless cpu.target is `target`. RCX has been spilled. */
static void check_target(Addr target, const UChar *otherwise)
{
    if (fits_32_bits(-(Long)target)) {
        mov(RCX, VARIABLE(cpu.target));
        lea(RCX, memory(RCX, -(Long)target));
    } else {
        movq(SCRATCH, VARIABLE(cpu.target));
        psubq(SCRATCH, cache_constant(target));
        movq(RCX, SCRATCH);
    }
    UChar *const is_target = jrcxz();
    jmp(otherwise);
    land_short(is_target);
    unspill(RCX);
}

/* ---- Returns ---- */

/* Entries, counted from `no_return`, so that an untouched page is right as it is. */
static Int returns[1 << 16];
static Entry no_return;
static const UChar *plain_return;

#define FOUND(member) FIELD_AT(RCX, (Long)&no_return, Entry, member)

static Int distance_to(const Entry *entry)
{
    return (Int)((Addr)entry - (Addr)&no_return);
}

void routines_expect_return(const Entry *entry)
{
    returns[(UShort)entry->address] = distance_to(entry);
}

void emit_expect_return(const Entry *entry, Bool opens_frame)
{
    if (opens_frame)
        routines_expect_return(entry);
    else
        mov(VARIABLE(returns[(UShort)entry->address]), imm(distance_to(entry)));
}

static void look_up_return(Operand target)
{
    movzx(RCX, target);
    movsxd(RCX, indexed(absolute((Addr)returns), RCX, 2));
}

/* Where calls are followed, a return has a routine that holds the flags anyway, and that checks. */
static Bool entries_check_returns(void)
{
    return !options.follow_calls;
}

void emit_return_check(Addr target)
{
    if (entries_check_returns())
        check_target(target, no_return.code);
}

/* These two follow begin_routine. */
static void return_to_r9(void)
{
    mov(memory(RSP, 0), R9);
    end_routine(True);
    bare(RET);
}

static void finish_return(void)
{
    look_up_return(memory(RSP, 0));
    mov(R9, FOUND(address));
    cmp(R9, memory(RSP, 0));
    const Jump is_other = jcc(IF_NOT_EQUAL, NULL);
    mov(R9, FOUND(code));
    return_to_r9();

    land(is_other);
    end_routine(True);
    pop(VARIABLE(cpu.target));
    jmp(no_return.code);
}

static void write_plain_return(void)
{
    no_return.code = here;
    cpu_emit_service(REASON_RETURN);

    plain_return = align_code();
    spill(RCX);
    begin_routine(True);
    mov(R9, memory(RSP, 0)); /* for a return to 0, which no_return matches */
    mov(VARIABLE(cpu.target), R9);
    finish_return();
}

static const UChar *write_return_helper(PathVariant variant)
{
    const UChar *const slow_path = here;
    mov(R9, memory(RSP, 0));
    mov(VARIABLE(cpu.target), R9);
    mov(VARIABLE(cpu.resume), imm((Long)plain_return));
    end_routine(True);
    cpu_emit_service(REASON_HELPER + ACTION_RETURN);

    FastPath path = fast_path_begin(ACTION_RETURN, variant, slow_path);
    const UChar *const start = align_code();
    spill(RCX);
    begin_routine(True);
    fast_path_emit(&path);
    test(R9, R9);
    const Jump has_no_code = jcc(IF_EQUAL, NULL);
    return_to_r9();
    land(has_no_code);
    path.without_frame = here;
    finish_return();
    fast_path_end(&path);
    return start;
}

void emit_recursive_return(const Function *from)
{
    const Addr start = from->span.start + from->object->bias;
    spill(RCX);
    hold_flags();
    mov(RCX, VARIABLE(active.top));
    mov(RCX, FIELD(RCX, Frame, sp));
    sub(RCX, imm(ARCH_CALL_PUSHES));
    cmp(RSP, RCX);
    const Jump is_popping = jcc(IF_NOT_BELOW, NULL);
    mov(RCX, memory(RSP, 0));
    sub(RCX, cache_constant(start));
    cmp(RCX, cache_constant(from->span.end - from->span.start));
    const Jump is_leaving = jcc(IF_NOT_BELOW, NULL);
    look_up_return(memory(RSP, 0));
    movq(SCRATCH, FOUND(code));
    mov(RCX, FOUND(address));
    cmp(RCX, memory(RSP, 0));
    const Jump is_other = jcc(IF_NOT_EQUAL, NULL);
    movq(memory(RSP, 0), SCRATCH);
    release_flags();
    unspill(RCX);
    bare(RET);

    land(is_popping);
    land(is_leaving);
    land(is_other);
    release_flags();
    unspill(RCX);
}

void emit_return(const Function *from)
{
    if (entries_check_returns()) {
        spill(RCX);
        mov(RCX, memory(RSP, 0));
        mov(VARIABLE(cpu.target), RCX);
        look_up_return(RCX);
        mov(RCX, FOUND(code));
        mov(memory(RSP, 0), RCX);
        bare(RET);
        return;
    }
    jmp(from ? routine_for(ACTION_RETURN, fast_path_variant(from), True) : plain_return);
}

/* ---- Indirect jumps and calls ---- */

typedef struct {
    /* The newest entries, counted from `missed`, so that an untouched page is right as it is. */
    UInt heads[1 << 16];
    const UChar *missed;
} IndirectTable;

static IndirectTable *table_for(LinkKind kind)
{
    static IndirectTable tables[2];
    return &tables[kind == ENTRY_INDIRECT_CALL];
}

void emit_indirect_lookup(LinkKind kind, Operand target)
{
    const IndirectTable *const table = table_for(kind);
    movzx(RCX, target);
    mov(dword(RCX), indexed(absolute((Addr)table->heads), RCX, 2));
    lea(dword(RCX), memory(RCX, (Long)table->missed));
}

void emit_indirect_check(LinkKind kind, Addr target)
{
    IndirectTable *const table = table_for(kind);
    const UChar *const older = table->missed + table->heads[(UShort)target];
    table->heads[(UShort)target] = (UInt)(here - table->missed);
    check_target(target, older);
}

/* ---- Starting ---- */

void routines_start(void)
{
    write_plain_return();
    table_for(ENTRY_INDIRECT_JUMP)->missed = here;
    cpu_emit_service(REASON_INDIRECT_JUMP);
    table_for(ENTRY_INDIRECT_CALL)->missed = here;
    cpu_emit_service(REASON_INDIRECT_CALL);
}

void routines_forget_entries(void)
{
    static Bool is_used; /* clearing would touch every page */
    VG_(memset)(helpers, 0, sizeof helpers);
    calls_forget_return_codes();
    if (is_used) {
        VG_(memset)(returns, 0, sizeof returns);
        for (LinkKind kind = ENTRY_INDIRECT_JUMP; kind <= ENTRY_INDIRECT_CALL; kind++)
            VG_(memset)(table_for(kind)->heads, 0, sizeof table_for(kind)->heads);
    }
    is_used = True;
}
