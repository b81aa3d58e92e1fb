/* Writes the few x86-64 instructions that the engine adds to the program's. Operands are in Intel's
 * order, destination first, and are 64 bits wide unless narrowed:
 *
 *     mov(dword(R9), FIELD(R11, Site, callee_hash));
 */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_ASSEMBLER_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_ASSEMBLER_H

#include "util/common.h"

/* Where the next instruction goes. Code and the static data that it names lie below 2 GB. */
extern UChar *here;

typedef enum { OPERAND_REGISTER, OPERAND_VECTOR, OPERAND_MEMORY, OPERAND_IMMEDIATE } OperandKind;

enum { NO_REGISTER = 0xff };

typedef struct {
    UChar kind; /* an OperandKind */
    UChar size; /* in bytes */
    UChar base; /* a register's number */
    UChar index, shift;
    Bool in_gs;
    Long value; /* an immediate, or a displacement */
} Operand;

#define GPR(number) ((Operand){OPERAND_REGISTER, 8, .base = (number)})
#define VECTOR(number) ((Operand){OPERAND_VECTOR, 8, .base = (number)})
#define RAX GPR(0)
#define RCX GPR(1)
#define RDX GPR(2)
#define RSP GPR(4)
#define RBP GPR(5)
#define RSI GPR(6)
#define RDI GPR(7)
#define R9 GPR(9)
#define R10 GPR(10)
#define R11 GPR(11)

/* The member of a structure that lies `bytes` beyond where a register points, at its own size. */
#define FIELD_AT(pointer, bytes, type, member)                     \
    sized(memory(pointer, (bytes) + (Long)offsetof(type, member)), \
          sizeof(__typeof__(((type *)0)->member)))

/* The same, for one that the register points to. */
#define FIELD(pointer, type, member) FIELD_AT(pointer, 0, type, member)

/* A static variable, at its own size. */
#define VARIABLE(name) sized(absolute((Addr) & (name)), sizeof(__typeof__(name)))

/* The operand at another size. */
static inline Operand sized(Operand operand, SizeT size)
{
    operand.size = (UChar)size;
    return operand;
}

/* The operand at 32 bits. */
static inline Operand dword(Operand operand)
{
    return sized(operand, 4);
}

/* An immediate. Only mov to a register takes more than 32 bits. */
static inline Operand imm(Long value)
{
    return (Operand){OPERAND_IMMEDIATE, 8, .value = value};
}

/* [base + displacement] */
static inline Operand memory(Operand base, Long displacement)
{
    return (Operand){OPERAND_MEMORY, 8, base.base, NO_REGISTER, .value = displacement};
}

/* [address], which is below 2 GB. */
static inline Operand absolute(Addr address)
{
    return memory(GPR(NO_REGISTER), (Long)address);
}

/* The memory operand plus index * 2^shift. */
static inline Operand indexed(Operand operand, Operand index, UInt shift)
{
    operand.index = index.base;
    operand.shift = (UChar)shift;
    return operand;
}

/* The memory operand in the GS segment. */
static inline Operand in_gs(Operand operand)
{
    operand.in_gs = True;
    return operand;
}

/* Whether a value survives as a sign-extended 32-bit immediate or displacement. */
static inline Bool fits_32_bits(Long value)
{
    return value == (Int)value;
}

/* The low four bits of a jcc's opcode. The lowest negates the condition. */
typedef enum { IF_BELOW = 2, IF_NOT_BELOW = 3, IF_EQUAL = 4, IF_NOT_EQUAL = 5 } ConditionCode;

/* The 32-bit displacement that ends a jump or a call, which may be changed later. */
typedef UChar *Jump;

/* Each writes the instruction of its name. */
void mov(Operand to, Operand from);
void movzx(Operand to, Operand word);
void movsxd(Operand to, Operand dword);
void lea(Operand to, Operand address);
void add(Operand to, Operand amount);
void sub(Operand from, Operand amount);
void and_(Operand to, Operand mask);
void xor_(Operand to, Operand mask);
void cmp(Operand left, Operand right);
void test(Operand left, Operand right);
void inc(Operand operand);
void dec(Operand operand);
void imul(Operand to, Operand from, Int factor);
void crc32(Operand to, Operand data);
void shl(Operand operand, UInt bits);
void shr(Operand operand, UInt bits);
void seto(Operand byte);
void push(Operand operand);
void pop(Operand operand);

/* The same for MMX, none of which touches the flags. */
void movq(Operand to, Operand from);
void paddq(Operand to, Operand amount);
void psubq(Operand from, Operand amount);
void por(Operand to, Operand mask);
void psrlq(Operand operand, UInt bits);
void pextrw(Operand to, Operand from, UInt word);

/* The same for AVX, where a VECTOR is a YMM register; vpor and vptest take only its lower half. */
void vmovdqu(Operand to, Operand from);
void vpor(Operand to, Operand mask);
void vptest(Operand left, Operand right);

/* Instructions without operands, as their bytes in memory order. */
typedef enum {
    LAHF = 0x9f,
    SAHF = 0x9e,
    PUSHF = 0x9c,
    CLD = 0xfc,
    STD = 0xfd,
    RET = 0xc3,
    EMMS = 0x770f,
    VZEROUPPER = 0x77f8c5,
} BareInstruction;

/* Writes one. */
void bare(BareInstruction instruction);

/* Each writes a transfer to `target`, which may be NULL for now. */
Jump jmp(const UChar *target);
Jump jcc(ConditionCode condition, const UChar *target);
Jump call(const UChar *target);

/* Each writes a transfer to the address in a register or in memory. */
void jmp_via(Operand target);
void call_via(Operand target);

/* Where a jump goes. */
const UChar *target_of(const UChar *jump);

/* Changes where a jump goes. */
void retarget(Jump jump, const UChar *target);

/* Makes a jump go to the next instruction that is written. */
static inline void land(Jump jump)
{
    retarget(jump, here);
}

/* The only branch that needs no flags. It goes forward, to where land_short is called, over at most
 * 127 bytes. */
UChar *jrcxz(void);

/* As land, for a jump with an 8-bit displacement. */
void land_short(UChar *displacement);

/* Writes bytes as they are. */
void put_bytes(const void *bytes, SizeT count);

/* Writes the low `count` bytes of a value. */
static inline void put(ULong value, SizeT count)
{
    __builtin_memcpy(here, &value, sizeof value);
    here += count;
}

#endif
