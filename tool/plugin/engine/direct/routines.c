/* A transfer whose target is computed needs a branch of its own to be predicted, so its search is
 * inline, and short. A table gives one entry whose address has the same low 16 bits, and that entry
 * checks the whole target. The flags may be live, so the check is made of LEA and JRCXZ.
 *
 * For jumps and calls the table has the newest entry, which passes any other target on to the next
 * older one. For returns it has that of the last call, which is right unless a deeper call has
 * taken its place. The return puts the entry on the stack and executes a real return, which the
 * processor predicts since the call was real too. */
#include "engine/direct/routines.h"

#include "engine/direct/cpu.h"
#include "engine/direct/fast_paths.h"
#include "options/options.h"

/* ---- Helpers ---- */

/* By ActionKind, variant, and whether it keeps the flags. NULL until it is needed. */
static const UChar *helpers[ACTION_KINDS][PATH_VARIANTS][2];

/* The others have no free slot of the stack, and come back through cpu.resume. */
static Bool is_called(ActionKind kind)
{
    return kind == ACTION_CALL || kind == ACTION_RECURSE;
}

static const UChar *align_code(void)
{
    here = (UChar *)VG_ROUNDUP(here, 64);
    return here;
}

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
}

static const UChar *write_helper(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    const UChar *const only_return = here;
    bare(RET);

    const UChar *const slow_path = here;
    mov(VARIABLE(cpu.operand), RCX);
    if (is_called(kind))
        mov(VARIABLE(cpu.resume), imm((Long)only_return));
    end_routine(keeps_flags);
    unspill(RCX);
    cpu_emit_service(REASON_HELPER + kind);

    FastPath path = fast_path_begin(kind, variant, slow_path);
    const UChar *const start = align_code();
    begin_routine(keeps_flags);
    fast_path_emit(&path);
    end_routine(keeps_flags);
    unspill(RCX);
    if (is_called(kind))
        bare(RET);
    else
        jmp_via(VARIABLE(cpu.resume));
    fast_path_end(&path);
    return start;
}

void emit_helper(ActionKind kind, const Function *from, Bool keeps_flags)
{
    const PathVariant variant = fast_path_variant(from);
    const UChar **const routine = &helpers[kind][variant][keeps_flags];
    if (!*routine) {
        cache_switch_area();
        *routine = write_helper(kind, variant, keeps_flags);
        cache_switch_area();
    }
    if (is_called(kind)) {
        call(*routine);
        return;
    }
    mov(VARIABLE(cpu.resume), imm(0));
    UChar *const resume = here - 4;
    jmp(*routine);
    __builtin_memcpy(resume, &here, 4);
}

/* ---- Computed targets ---- */

typedef struct {
    /* Entries, counted from `missed`, so that an untouched page is right as it is. */
    UInt heads[1 << 16];
    const UChar *missed;
    Bool is_used;
} TargetTable;

static TargetTable *table_for(LinkKind kind)
{
    static TargetTable tables[ENTRY_KINDS - ENTRY_INDIRECT_JUMP];
    return &tables[kind - ENTRY_INDIRECT_JUMP];
}

static UInt *head_for(LinkKind kind, Addr target)
{
    return &table_for(kind)->heads[(UShort)target];
}

void routines_prefer(LinkKind kind, Addr target, const UChar *code)
{
    *head_for(kind, target) = (UInt)(code - table_for(kind)->missed);
    table_for(kind)->is_used = True;
}

void emit_lookup(LinkKind kind, Operand target)
{
    const TargetTable *const table = table_for(kind);
    movzx(RCX, target);
    mov(dword(RCX), indexed(absolute((Addr)table->heads), RCX, 2));
    lea(dword(RCX), memory(RCX, (Long)table->missed));
}

void emit_target_check(LinkKind kind, Addr target)
{
    const UChar *const otherwise =
        table_for(kind)->missed + (kind == ENTRY_RETURN ? 0 : *head_for(kind, target));
    routines_prefer(kind, target, here);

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

UChar *emit_expect_return(Addr target)
{
    mov(VARIABLE(*head_for(ENTRY_RETURN, target)), imm(0));
    return here - sizeof(UInt);
}

void land_return(UChar *expected)
{
    const UInt head = (UInt)(here - table_for(ENTRY_RETURN)->missed);
    __builtin_memcpy(expected, &head, sizeof head);
}

static void emit_real_return(Operand target)
{
    emit_lookup(ENTRY_RETURN, target);
    mov(memory(RSP, 0), RCX);
    bare(RET);
}

static const UChar *write_return_helper(PathVariant variant)
{
    const UChar *const after_helper = here;
    spill(RCX);
    emit_real_return(VARIABLE(cpu.target));

    const UChar *const slow_path = here;
    mov(VARIABLE(cpu.resume), imm((Long)after_helper));
    end_routine(True);
    unspill(RCX);
    cpu_emit_service(REASON_HELPER + ACTION_RETURN);

    FastPath path = fast_path_begin(ACTION_RETURN, variant, slow_path);
    const UChar *const start = align_code();
    begin_routine(True);
    fast_path_emit(&path);
    end_routine(True);
    emit_real_return(VARIABLE(cpu.target));
    fast_path_end(&path);
    return start;
}

void emit_return(const Function *from)
{
    if (!from) {
        emit_real_return(RCX);
        return;
    }
    const PathVariant variant = fast_path_variant(from);
    const UChar **const routine = &helpers[ACTION_RETURN][variant][True];
    if (!*routine) {
        cache_switch_area();
        *routine = write_return_helper(variant);
        cache_switch_area();
    }
    jmp(*routine);
}

/* ---- Starting ---- */

void routines_start(void)
{
    for (LinkKind kind = ENTRY_INDIRECT_JUMP; kind < ENTRY_KINDS; kind++) {
        table_for(kind)->missed = here;
        mov(VARIABLE(cpu.operand), imm(kind));
        cpu_emit_service(REASON_NO_ENTRY);
    }
}

void routines_forget_entries(void)
{
    VG_(memset)(helpers, 0, sizeof helpers);
    for (LinkKind kind = ENTRY_INDIRECT_JUMP; kind < ENTRY_KINDS; kind++) {
        TargetTable *const table = table_for(kind);
        if (table->is_used)
            VG_(memset)(table->heads, 0, sizeof table->heads);
        table->is_used = False;
    }
}
