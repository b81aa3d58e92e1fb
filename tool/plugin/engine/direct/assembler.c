#include "engine/direct/assembler.h"

UChar *here;

enum { ESCAPE = 0x0f00 }; /* in an opcode: it follows the byte 0F */

void put_bytes(const void *bytes, SizeT count)
{
    for (SizeT i = 0; i < count; i++)
        here[i] = ((const UChar *)bytes)[i];
    here += count;
}

static inline Bool fits_8_bits(Long value)
{
    return value == (Char)value;
}

/* The ModRM byte and what follows it, but for `trailing` bytes of immediate. */
static inline void put_modrm(UInt reg, Operand rm, UInt trailing)
{
    enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    reg = (reg & 7) << 3;
    if (rm.kind != OPERAND_MEMORY) {
        put(0xc0 | reg | (rm.base & 7), 1);
        return;
    }
    const Bool has_index = rm.index != NO_REGISTER;
    const UInt sib = rm.shift << 6 | (has_index ? rm.index & 7 : NO_INDEX) << 3;
    if (rm.base == NO_REGISTER && !has_index && !rm.in_gs) {
        put(reg | NO_BASE, 1); /* relative to the next instruction, which is a byte shorter */
        put(rm.value - (Long)(here + 4 + trailing), 4);
    } else if (rm.base == NO_REGISTER) {
        put(reg | HAS_SIB | (sib | NO_BASE) << 8 | (ULong)rm.value << 16, 6);
    } else {
        const UInt base = rm.base & 7;
        const UInt mod = rm.value == 0 && base != NO_BASE ? 0 : fits_8_bits(rm.value) ? 1 : 2;
        if (has_index || base == HAS_SIB)
            put(mod << 6 | reg | HAS_SIB | (sib | base) << 8, 2);
        else
            put(mod << 6 | reg | base, 1);
        put(rm.value, mod == 2 ? 4 : mod);
    }
}

static inline Bool is_extended(UInt number)
{
    return number != NO_REGISTER && number >= 8;
}

/* The R, X and B bits. */
static inline UInt extensions(UInt reg, Operand rm)
{
    const Bool extends_index = rm.kind == OPERAND_MEMORY && is_extended(rm.index);
    return is_extended(reg) << 2 | extends_index << 1 | is_extended(rm.base);
}

/* `reg` is a register's number, or the part of the opcode that stands in its place. */
static void encode(UInt opcode, UInt size, UInt reg, Operand rm, UInt trailing)
{
    if (rm.in_gs)
        put(0x65, 1);
    if (size == 2)
        put(0x66, 1);
    const UInt rex = (size == 8) << 3 | extensions(reg, rm);
    if (rex)
        put(0x40 | rex, 1);
    if (opcode & ESCAPE)
        put(0x0f, 1);
    put(opcode, 1);
    put_modrm(reg, rm, trailing);
}

/* For an opcode whose lowest bit is clear for bytes, and set for the other sizes. */
static inline void encode_sized(UInt opcode, UInt size, UInt reg, Operand rm, UInt trailing)
{
    encode(opcode | (size > 1), size, reg, rm, trailing);
}

static void with_immediate(UInt opcode, UInt operation, Operand rm, Long value)
{
    const UInt size = MIN(rm.size, 4);
    encode_sized(opcode, rm.size, operation, rm, size);
    put(value, size);
}

/* For an opcode whose second bit says that the register is the destination. */
static void either_way(UInt opcode, Operand to, Operand from)
{
    if (to.kind == OPERAND_MEMORY)
        encode_sized(opcode, to.size, from.base, to, 0);
    else
        encode_sized(opcode | 2, to.size, to.base, from, 0);
}

static void arithmetic(UInt operation, Operand to, Operand from)
{
    if (from.kind != OPERAND_IMMEDIATE) {
        either_way(operation << 3, to, from);
    } else if (to.size > 1 && fits_8_bits(from.value)) {
        encode(0x83, to.size, operation, to, 1);
        put(from.value, 1);
    } else {
        with_immediate(0x80, operation, to, from.value);
    }
}

void mov(Operand to, Operand from)
{
    if (from.kind != OPERAND_IMMEDIATE) {
        either_way(0x88, to, from);
    } else if (to.kind == OPERAND_MEMORY) {
        with_immediate(0xc6, 0, to, from.value);
    } else {
        const Bool is_wide = from.value != (UInt)from.value;
        if (is_wide || is_extended(to.base))
            put(0x40 | is_wide << 3 | is_extended(to.base), 1);
        put(0xb8 | (to.base & 7), 1);
        put(from.value, is_wide ? 8 : 4);
    }
}

void movzx(Operand to, Operand word)
{
    encode(ESCAPE | 0xb7, 4, to.base, word, 0);
}

void movsxd(Operand to, Operand dword)
{
    encode(0x63, 8, to.base, dword, 0);
}

void lea(Operand to, Operand address)
{
    encode(0x8d, to.size, to.base, address, 0);
}

void add(Operand to, Operand amount)
{
    arithmetic(0, to, amount);
}

void and_(Operand to, Operand mask)
{
    arithmetic(4, to, mask);
}

void sub(Operand from, Operand amount)
{
    arithmetic(5, from, amount);
}

void xor_(Operand to, Operand mask)
{
    arithmetic(6, to, mask);
}

void cmp(Operand left, Operand right)
{
    arithmetic(7, left, right);
}

void test(Operand left, Operand right)
{
    if (right.kind == OPERAND_IMMEDIATE)
        with_immediate(0xf6, 0, left, right.value);
    else
        encode_sized(0x84, left.size, right.base, left, 0);
}

void inc(Operand operand)
{
    encode_sized(0xfe, operand.size, 0, operand, 0);
}

void dec(Operand operand)
{
    encode_sized(0xfe, operand.size, 1, operand, 0);
}

void imul(Operand to, Operand from, Int factor)
{
    encode(0x69, to.size, to.base, from, 4);
    put(factor, 4);
}

void crc32(Operand to, Operand data)
{
    put(0xf2, 1);
    put(0x48 | extensions(to.base, data), 1);
    put(0xf1380f, 3);
    put_modrm(to.base, data, 0);
}

void shl(Operand operand, UInt bits)
{
    encode(0xc1, operand.size, 4, operand, 1);
    put(bits, 1);
}

void shr(Operand operand, UInt bits)
{
    encode(0xc1, operand.size, 5, operand, 1);
    put(bits, 1);
}

void seto(Operand byte)
{
    encode(ESCAPE | 0x90, 1, 0, byte, 0);
}

void push(Operand operand)
{
    if (operand.kind == OPERAND_REGISTER && !is_extended(operand.base))
        put(0x50 | operand.base, 1);
    else
        encode(0xff, 4, 6, operand, 0);
}

void pop(Operand operand)
{
    if (operand.kind == OPERAND_REGISTER && !is_extended(operand.base))
        put(0x58 | operand.base, 1);
    else
        encode(0x8f, 4, 0, operand, 0);
}

/* ---- MMX and AVX ---- */

void movq(Operand to, Operand from)
{
    const Bool is_store = to.kind != OPERAND_VECTOR;
    const Operand vector = is_store ? from : to;
    const Operand other = is_store ? to : from;
    const Bool is_general = other.kind == OPERAND_REGISTER;
    encode(ESCAPE | 0x6e | is_store << 4 | !is_general, is_general ? 8 : 4, vector.base, other, 0);
}

void paddq(Operand to, Operand amount)
{
    encode(ESCAPE | 0xd4, 4, to.base, amount, 0);
}

void psubq(Operand from, Operand amount)
{
    encode(ESCAPE | 0xfb, 4, from.base, amount, 0);
}

void por(Operand to, Operand mask)
{
    encode(ESCAPE | 0xeb, 4, to.base, mask, 0);
}

void psrlq(Operand operand, UInt bits)
{
    encode(ESCAPE | 0x73, 4, 2, operand, 1);
    put(bits, 1);
}

void pextrw(Operand to, Operand from, UInt word)
{
    encode(ESCAPE | 0xc5, 4, to.base, from, 1);
    put(word, 1);
}

/* The opcode map, and the last prefix byte's length and mandatory prefix. */
enum { MAP_0F = 1, MAP_0F38 = 2, WIDE = 4, PREFIX_66 = 1, PREFIX_F3 = 2 };

static void encode_vex(UInt map, UInt form, UInt opcode, UInt reg, UInt source, Operand rm)
{
    put(0xc4, 1);
    put((~extensions(reg, rm) & 7) << 5 | map, 1);
    put((~source & 15) << 3 | form, 1);
    put(opcode, 1);
    put_modrm(reg, rm, 0);
}

void vmovdqu(Operand to, Operand from)
{
    if (to.kind == OPERAND_MEMORY)
        encode_vex(MAP_0F, WIDE | PREFIX_F3, 0x7f, from.base, 0, to);
    else
        encode_vex(MAP_0F, WIDE | PREFIX_F3, 0x6f, to.base, 0, from);
}

void vpor(Operand to, Operand mask)
{
    encode_vex(MAP_0F, PREFIX_66, 0xeb, to.base, to.base, mask);
}

void vptest(Operand left, Operand right)
{
    encode_vex(MAP_0F38, PREFIX_66, 0x17, left.base, 0, right);
}

void bare(BareInstruction instruction)
{
    put(instruction, instruction > 0xffff ? 3 : instruction > 0xff ? 2 : 1);
}

/* ---- Transfers ---- */

const UChar *target_of(const UChar *jump)
{
    Int distance;
    __builtin_memcpy(&distance, jump, sizeof distance);
    return jump + sizeof distance + distance;
}

void retarget(Jump jump, const UChar *target)
{
    const Int distance = (Int)((Addr)target - (Addr)(jump + 4));
    __builtin_memcpy(jump, &distance, sizeof distance);
}

static Jump put_displacement(const UChar *target)
{
    here += 4;
    retarget(here - 4, target);
    return here - 4;
}

Jump jmp(const UChar *target)
{
    put(0xe9, 1);
    return put_displacement(target);
}

Jump jcc(ConditionCode condition, const UChar *target)
{
    put(0x0f | (0x80 | condition) << 8, 2);
    return put_displacement(target);
}

Jump call(const UChar *target)
{
    put(0xe8, 1);
    return put_displacement(target);
}

void jmp_via(Operand target)
{
    encode(0xff, 4, 4, target, 0);
}

void call_via(Operand target)
{
    encode(0xff, 4, 2, target, 0);
}

UChar *jrcxz(void)
{
    put(0xe3, 2);
    return here - 1;
}

void land_short(UChar *displacement)
{
    const Long distance = here - (displacement + 1);
    tl_assert(fits_8_bits(distance));
    *displacement = (UChar)distance;
}
