/* Checks the plugin's decoder against Zydis: at each instruction of the files of raw code that are
 * named, and on random bytes. Prints how many instructions it took, and how many there were. */
#include "util/decode_amd64.h"

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ARITHMETIC_FLAGS = 0x8d5 };

static ZydisDecoder zydis;
static unsigned long taken, seen, wrong;

static bool has_operand(const ZydisDecodedInstruction *known, const ZydisDecodedOperand *operands,
                        bool (*is_wanted)(const ZydisDecodedOperand *))
{
    for (unsigned i = 0; i < known->operand_count; i++)
        if (is_wanted(&operands[i]))
            return true;
    return false;
}

static bool is_rip_relative(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP;
}

static bool is_the_engines(const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return operand->mem.segment == ZYDIS_REGISTER_GS;
    const ZydisRegisterClass class = operand->type == ZYDIS_OPERAND_TYPE_REGISTER
                                         ? ZydisRegisterGetClass(operand->reg.value)
                                         : ZYDIS_REGCLASS_INVALID;
    return class == ZYDIS_REGCLASS_MMX || class == ZYDIS_REGCLASS_X87 ||
           class == ZYDIS_REGCLASS_SEGMENT;
}

static bool must_be_seen(ZydisMnemonic mnemonic)
{
    static const ZydisMnemonic list[] = {
        ZYDIS_MNEMONIC_CPUID,   ZYDIS_MNEMONIC_RDTSC,  ZYDIS_MNEMONIC_RDTSCP,
        ZYDIS_MNEMONIC_RDRAND,  ZYDIS_MNEMONIC_RDSEED, ZYDIS_MNEMONIC_RDPID,
        ZYDIS_MNEMONIC_XGETBV,  ZYDIS_MNEMONIC_PAUSE,  ZYDIS_MNEMONIC_LSL,
        ZYDIS_MNEMONIC_SYSCALL, ZYDIS_MNEMONIC_INT,    ZYDIS_MNEMONIC_LDMXCSR};
    for (size_t i = 0; i < sizeof list / sizeof *list; i++)
        if (list[i] == mnemonic)
            return true;
    return false;
}

static InstructionKind kind_of(const ZydisDecodedInstruction *known)
{
    const bool is_direct = known->raw.imm[0].is_relative;
    switch (known->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return (known->opcode & 0xfc) == 0xe0 ? KIND_LOOP : KIND_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return is_direct ? KIND_JUMP : KIND_INDIRECT_JUMP;
    case ZYDIS_CATEGORY_CALL:
        return is_direct ? KIND_CALL : KIND_INDIRECT_CALL;
    case ZYDIS_CATEGORY_RET:
        return KIND_RETURN;
    default:
        if (known->mnemonic == ZYDIS_MNEMONIC_STMXCSR || known->mnemonic == ZYDIS_MNEMONIC_VSTMXCSR)
            return KIND_STORE_MXCSR;
        return known->attributes &
                       (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)
                   ? KIND_REPEAT
                   : KIND_PLAIN;
    }
}

/* What is wrong with `ours`, or NULL. */
static const char *fault_in(const Decoded *ours, const ZydisDecodedInstruction *known,
                            const ZydisDecodedOperand *operands)
{
    const ZydisAccessedFlags *const flags = known->cpu_flags;
    const unsigned written = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
    if (ours->length != known->length)
        return "length";
    if (ours->kind != kind_of(known))
        return "kind";
    if (must_be_seen(known->mnemonic) || has_operand(known, operands, is_the_engines))
        return "not for the processor";
    if ((flags->tested & ARITHMETIC_FLAGS) && ours->flags != FLAGS_READ)
        return "reads flags";
    if (ours->flags == FLAGS_KILLED && (written & ARITHMETIC_FLAGS) != ARITHMETIC_FLAGS)
        return "leaves flags";
    if (ours->flags == FLAGS_ONLY_CARRY_PASSES &&
        (written & ARITHMETIC_FLAGS) != ARITHMETIC_FLAGS - 1)
        return "leaves more than the carry";
    if (ours->is_rip_relative != has_operand(known, operands, is_rip_relative) ||
        (ours->is_rip_relative && ours->modrm_at + 1 != known->raw.disp.offset))
        return "operand";
    if (ours->kind >= KIND_BRANCH && known->raw.imm[0].size &&
        ours->immediate != known->raw.imm[0].value.s)
        return "immediate";
    return NULL;
}

/* Returns the length. What Zydis refuses, the processor does too, and with the same signal as VEX.
 */
static size_t check(const UChar *code, size_t available)
{
    ZydisDecodedInstruction known;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&zydis, code, available, &known, operands)))
        return 1;
    const Decoded ours = decode(code, available);
    const char *const fault = ours.kind == KIND_FOR_VEX ? NULL : fault_in(&ours, &known, operands);
    seen++;
    taken += ours.kind != KIND_FOR_VEX;
    if (fault && wrong++ < 20) {
        fprintf(stderr, "%s: %s:", ZydisMnemonicGetString(known.mnemonic), fault);
        for (unsigned i = 0; i < known.length; i++)
            fprintf(stderr, " %02x", code[i]);
        fputc('\n', stderr);
    }
    return known.length;
}

static void check_random_bytes(void)
{
    static const UChar likely[] = {0x66, 0xf2, 0xf3, 0x67, 0x64, 0x65, 0x2e, 0xf0,
                                   0x48, 0x41, 0x0f, 0x0f, 0x0f, 0x38, 0x3a, 0xc4,
                                   0xc5, 0xe1, 0xe2, 0xe3, 0x79, 0x05};
    unsigned short state[3] = {1};
    for (unsigned n = 0; n < 3000000; n++) {
        UChar code[MAX_INSTRUCTION_LENGTH];
        for (unsigned i = 0; i < sizeof code; i++)
            code[i] = i < n % 5 ? likely[nrand48(state) % sizeof likely] : (UChar)nrand48(state);
        check(code, sizeof code);
    }
}

int main(int argc, char **argv)
{
    static UChar code[64 << 20];
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (int i = 1; i < argc; i++) {
        FILE *const file = fopen(argv[i], "rb");
        if (!file)
            return 2;
        const size_t size = fread(code, 1, sizeof code, file);
        fclose(file);
        for (size_t at = 0; at < size;)
            at += check(code + at, size - at);
    }
    printf("%lu %lu\n", taken, seen);
    check_random_bytes();
    return wrong > 0;
}
