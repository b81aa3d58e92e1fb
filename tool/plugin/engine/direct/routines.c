/* A return searches a hash table for its entry, puts that on the stack and executes a real return,
 * which the processor predicts since the call was real too.
 *
 * An indirect jump or call needs a branch of its own to be predicted, so its search is inline, and
 * short. It goes to the newest entry whose address has the same low 16 bits. That entry checks the
 * whole target, and passes any other on to the next older one. The flags may be live, so the check
 * is made of LEA and JRCXZ. */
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
        spill_flags(R10);
}

static void end_routine(Bool keeps_flags)
{
    if (keeps_flags)
        unspill_flags(R10);
    unspill(R9);
    unspill(R10);
    unspill(R11);
}

static const UChar *write_helper(ActionKind kind, PathVariant variant, Bool keeps_flags)
{
    const UChar *const only_return = here;
    bare(RET);

    const UChar *const slow_path = here;
    mov(VARIABLE(cpu.operand), R11);
    if (is_called(kind))
        mov(VARIABLE(cpu.resume), imm((Long)only_return));
    end_routine(keeps_flags);
    cpu_emit_service(REASON_HELPER + kind);

    FastPath path = fast_path_begin(kind, variant, slow_path);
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

/* ---- Returns ---- */

typedef struct {
    Addr target;
    const UChar *code;
} ReturnSlot;

enum {
    FIRST_RETURN_SLOTS = 1 << 11,
    MAX_RETURN_SLOTS = 1 << 22, /* more than the cache has room for entries */
    HASH_FACTOR = 0x61c88647,   /* 2^32 divided by the square of the golden ratio */
    HASH_SHIFT = 20,
};

/* Open addressing. A slot that is empty has the target 0, and leads to the dispatcher. */
static ReturnSlot return_slots[MAX_RETURN_SLOTS];
static UWord return_mask; /* for the offset of a slot, in bytes */
static SizeT return_count;
static const UChar *missed_return, *plain_return, *return_after_helper;

static void clear_return_slots(SizeT count)
{
    tl_assert(count <= COUNT_OF(return_slots));
    for (SizeT i = 0; i < count; i++)
        return_slots[i] = (ReturnSlot){0, missed_return};
    return_mask = (count - 1) * sizeof(ReturnSlot);
    return_count = 0;
}

static void insert_return(ReturnSlot added)
{
    UWord offset = added.target * HASH_FACTOR >> HASH_SHIFT;
    for (;; offset += sizeof(ReturnSlot)) {
        ReturnSlot *const slot = &return_slots[(offset & return_mask) / sizeof(ReturnSlot)];
        if (slot->target == 0 || slot->target == added.target) {
            return_count += slot->target == 0;
            *slot = added;
            return;
        }
    }
}

void routines_add_return(Addr target, const UChar *code)
{
    const SizeT slots = return_mask / sizeof(ReturnSlot) + 1;
    if (return_count >= slots / 3 && slots < COUNT_OF(return_slots)) {
        ReturnSlot *const old = VG_(malloc)("irgrind.returns", slots * sizeof *old);
        VG_(memcpy)(old, return_slots, slots * sizeof *old);
        clear_return_slots(2 * slots);
        for (SizeT i = 0; i < slots; i++)
            if (old[i].target)
                insert_return(old[i]);
        VG_(free)(old);
    }
    if (target)
        insert_return((ReturnSlot){target, code});
}

static Operand slot_field(SizeT offset)
{
    return memory(R10, (Long)((const UChar *)return_slots + offset));
}

/* Follows begin_routine, with the target in R11. */
static void write_return_search(void)
{
    imul(R10, R11, HASH_FACTOR);
    shr(R10, HASH_SHIFT);
    const UChar *const probe = here;
    and_(R10, VARIABLE(return_mask));
    cmp(R11, slot_field(offsetof(ReturnSlot, target)));
    const Jump is_other = jcc(IF_NOT_EQUAL, NULL);
    const UChar *const found = here;
    mov(R10, slot_field(offsetof(ReturnSlot, code)));
    mov(memory(RSP, 0), R10);
    end_routine(True);
    bare(RET);

    land(is_other);
    cmp(slot_field(offsetof(ReturnSlot, target)), imm(0));
    jcc(IF_EQUAL, found);
    add(R10, imm(sizeof(ReturnSlot)));
    jmp(probe);
}

static void write_plain_return(void)
{
    missed_return = here;
    cpu_emit_service(REASON_RETURN);

    return_after_helper = align_code();
    spill(R11);
    mov(R11, VARIABLE(cpu.target));
    plain_return = here;
    mov(VARIABLE(cpu.target), R11);
    begin_routine(True);
    write_return_search();
}

static const UChar *write_return_helper(PathVariant variant)
{
    const UChar *const slow_path = here;
    mov(VARIABLE(cpu.resume), imm((Long)return_after_helper));
    end_routine(True);
    cpu_emit_service(REASON_HELPER + ACTION_RETURN);

    FastPath path = fast_path_begin(ACTION_RETURN, variant, slow_path);
    const UChar *const start = align_code();
    mov(VARIABLE(cpu.target), R11);
    begin_routine(True);
    fast_path_emit(&path);
    mov(R11, VARIABLE(cpu.target));
    write_return_search();
    fast_path_end(&path);
    return start;
}

void emit_return(const Function *from)
{
    const PathVariant variant = fast_path_variant(from);
    const UChar **const routine = from ? &helpers[ACTION_RETURN][variant][True] : &plain_return;
    if (!*routine) {
        cache_switch_area();
        *routine = write_return_helper(variant);
        cache_switch_area();
    }
    jmp(*routine);
}

/* ---- Indirect jumps and calls ---- */

typedef struct {
    /* The newest entries, counted from `missed`, so that an untouched page is right as it is. */
    UInt heads[1 << 16];
    const UChar *missed;
    Bool is_used;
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
    table->is_used = True;

    if (fits_32_bits(-(Long)target)) {
        mov(RCX, VARIABLE(cpu.target));
        lea(RCX, memory(RCX, -(Long)target));
    } else {
        movq(SCRATCH, VARIABLE(cpu.target));
        psubq(SCRATCH, cache_constant(target));
        movq(RCX, SCRATCH);
    }
    UChar *const is_target = jrcxz();
    jmp(older);
    land_short(is_target);
    unspill(RCX);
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
    VG_(memset)(helpers, 0, sizeof helpers);
    clear_return_slots(FIRST_RETURN_SLOTS);
    for (LinkKind kind = ENTRY_INDIRECT_JUMP; kind <= ENTRY_INDIRECT_CALL; kind++) {
        IndirectTable *const table = table_for(kind);
        if (table->is_used)
            VG_(memset)(table->heads, 0, sizeof table->heads);
        table->is_used = False;
    }
}
