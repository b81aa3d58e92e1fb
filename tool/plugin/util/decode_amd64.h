/* Finds an x86-64 instruction's length, its effect on control and on the flags, and its memory
 * operand. It needs nothing of Valgrind's but the types, so the tests can run it beside Zydis. */
#ifndef IRGRIND_PLUGIN_UTIL_DECODE_AMD64_H
#define IRGRIND_PLUGIN_UTIL_DECODE_AMD64_H

#include <pub_tool_basics.h>

enum { MAX_INSTRUCTION_LENGTH = 15 };

/* In order: from KIND_REPEAT on, each may go elsewhere than to the next instruction. */
typedef enum {
    KIND_FOR_VEX,     /* unknown, or not to be run as it is; no other field is valid */
    KIND_PLAIN,       /* goes on to the next */
    KIND_STORE_MXCSR, /* likewise, but must not show the processor's exception flags */
    KIND_REPEAT,      /* rep movs or rep stos */
    KIND_BRANCH,      /* jcc */
    KIND_LOOP,        /* loop or jrcxz, which have only a short form */
    KIND_JUMP,
    KIND_CALL,
    KIND_INDIRECT_JUMP,
    KIND_INDIRECT_CALL,
    KIND_RETURN,
} InstructionKind;

/* Of the six arithmetic flags. */
typedef enum {
    FLAGS_PASS,              /* reads none, and may leave some as they were */
    FLAGS_READ,              /* reads some */
    FLAGS_ONLY_CARRY_PASSES, /* reads none, and kills the others, as INC does */
    FLAGS_KILLED             /* reads none, and writes all or leaves them undefined */
} FlagsUse;

typedef struct {
    Int immediate; /* a jump's distance from the next instruction, or what a return pops */
    UChar kind;    /* an InstructionKind */
    UChar flags;   /* a FlagsUse */
    UChar length;
    UChar opcode;
    UChar rex;          /* the low four bits of a REX prefix, or their equivalent */
    UChar rex_at;       /* the offset of the byte that holds them */
    UChar vex_register; /* the third operand of a VEX encoding */
    UChar modrm_at;     /* the offset of the ModRM byte, or 0 */
    UChar operand_size; /* of that byte, the SIB byte and the displacement */
    Bool is_vex_encoded, is_rip_relative, uses_fs, is_push;
} Decoded;

/* Decodes the instruction at `code`, and reads no more than `available` bytes. */
Decoded decode(const UChar *code, SizeT available);

#endif
