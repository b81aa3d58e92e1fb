#include "engine/direct/copy.h"

#include "engine/direct/cpu.h"

enum { MODRM_REG = 0x38, MODRM_BASE_AND_32_BITS = 0x80, REX = 0x40, REX_W = 8, REX_XB = 3 };

static Bool is_in_reach(Addr address, const Decoded *instruction)
{
    return !instruction->is_rip_relative || operand_address(address, instruction) < 1UL << 31;
}

static void set_displacement(UChar *modrm, Long displacement)
{
    __builtin_memcpy(modrm + 1, &displacement, 4);
}

/* No instruction with a memory operand uses these without naming them. */
static Operand register_unused_by(UChar modrm, const Decoded *instruction)
{
    UInt number = RBP.base;
    while (number == (modrm >> 3 & 7U) || number == instruction->vex_register)
        number++;
    return GPR(number);
}

/* Makes the operand of a copy [base], at the same length. */
static void rebase(UChar *modrm, Operand base)
{
    *modrm = (*modrm & MODRM_REG) | MODRM_BASE_AND_32_BITS | base.base;
    set_displacement(modrm, 0);
}

static void copy_far(Addr address, const Decoded *instruction, Mark mark)
{
    const Operand base =
        register_unused_by(((const UChar *)address)[instruction->modrm_at], instruction);
    spill(base);
    mov(base, imm((Long)operand_address(address, instruction)));
    mark.spilled = base.base;
    recovery_mark(address, mark);
    UChar *const copy = here;
    put_bytes((const void *)address, instruction->length);
    rebase(copy + instruction->modrm_at, base);
    /* REX.B, which meant nothing there. A VEX prefix holds it inverted. */
    if (instruction->rex & 1)
        copy[instruction->rex_at] ^= instruction->is_vex_encoded ? 0x20 : 1;
    unspill(base);
}

/* Writes an instruction of ours with the memory operand of one of the program's. RCX must have been
 * spilled if the operand is out of reach. */
static void with_operand_of(Addr address, const Decoded *instruction, UInt rex, UInt opcode,
                            Operand reg, Mark mark)
{
    const Bool is_far = !is_in_reach(address, instruction);
    if (is_far) {
        mov(RCX, imm((Long)operand_address(address, instruction)));
        mark.spilled = RCX.base;
    }
    recovery_mark(address, mark);
    if (instruction->uses_fs)
        put(0x64, 1);
    put(REX | rex | (is_far ? 0 : instruction->rex & REX_XB), 1);
    put(opcode, opcode > 0xff ? 2 : 1);
    UChar *const modrm = here;
    put_bytes((const UChar *)address + instruction->modrm_at, instruction->operand_size);
    *modrm = (UChar)((*modrm & ~MODRM_REG) | reg.base << 3);
    if (is_far)
        rebase(modrm, RCX);
    else if (instruction->is_rip_relative)
        set_displacement(modrm, (Long)(operand_address(address, instruction) - (Addr)here));
}

static void store_mxcsr(Addr address, const Decoded *instruction, Mark mark)
{
    enum { MOVD_STORE = 0x7e0f };
    spill(RCX);
    movq(SCRATCH, VARIABLE(cpu.mxcsr));
    with_operand_of(address, instruction, 0, MOVD_STORE, SCRATCH, mark);
    unspill(RCX);
}

void copy_instructions(const SourceBlock *block, UInt first, UInt end, Mark mark)
{
    Bool is_marked = False;
    for (UInt i = first; i < end; i++) {
        const Decoded *const instruction = &block->instructions[i];
        const Addr address = block->addresses[i];
        if (UNLIKELY(instruction->kind == KIND_STORE_MXCSR || !is_in_reach(address, instruction))) {
            (instruction->kind == KIND_STORE_MXCSR ? store_mxcsr : copy_far)(address, instruction,
                                                                             mark);
            is_marked = False;
            continue;
        }
        if (!is_marked) {
            Mark of_copy = mark;
            of_copy.is_copy = is_marked = True;
            recovery_mark(address, of_copy);
        }
        UChar *const copy = here;
        put_bytes((const void *)address, instruction->length);
        if (instruction->is_rip_relative)
            set_displacement(copy + instruction->modrm_at,
                             (Long)(operand_address(address, instruction) - (Addr)here));
    }
}

void copy_indirect_target(const SourceBlock *block, Mark mark)
{
    enum { MOV_LOAD = 0x8b };
    const UInt last = block->count - 1;
    with_operand_of(block->addresses[last], &block->instructions[last], REX_W, MOV_LOAD, RCX, mark);
}
