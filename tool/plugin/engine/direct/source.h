/* The program's code, as the translator reads it. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_SOURCE_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_SOURCE_H

#include "util/common.h"
#include "util/decode_amd64.h"

enum { MAX_BLOCK_LENGTH = 100 }; /* in instructions: the most that VEX can be told to take */

/* Instructions that run one after another. Only the last may be a transfer, and a string
 * instruction that repeats stands alone. */
typedef struct {
    UInt count; /* 0 if the block is for VEX */
    Decoded instructions[MAX_BLOCK_LENGTH];
    Addr addresses[MAX_BLOCK_LENGTH + 1]; /* and that of the next */
    Span fixed; /* the mapping around them if the program cannot change it; else empty */
} SourceBlock;

/* Whether the block at `address` can be translated. */
Bool source_is_direct(Addr address);

/* Whether the instruction at `address` is SYSCALL. */
Bool source_is_system_call(Addr address);

/* Reads the block that starts at `address`. */
void source_read(SourceBlock *block, Addr address);

/* Whether the program cannot change the block. */
static inline Bool source_is_fixed(const SourceBlock *block)
{
    return block->fixed.start < block->fixed.end;
}

/* The last instruction of a block that is not empty. */
static inline const Decoded *source_last(const SourceBlock *block)
{
    return &block->instructions[block->count - 1];
}

/* Where the block's last instruction goes, if it is a direct transfer. */
static inline Addr source_target(const SourceBlock *block)
{
    return block->addresses[block->count] + source_last(block)->immediate;
}

/* The address that a RIP-relative operand names. */
static inline Addr operand_address(Addr address, const Decoded *instruction)
{
    Int displacement;
    __builtin_memcpy(&displacement, (const UChar *)address + instruction->modrm_at + 1, 4);
    return address + instruction->length + displacement;
}

/* A word of a file's own data that holds where its code goes, as in a GOT. */
typedef struct {
    Addr end;    /* of its page, which lies after the code; 0 if there is no such word */
    Addr target; /* what it holds if it is read-only, else 0 */
} Slot;

/* The one through which the block's last instruction jumps or calls. */
Slot source_slot(const SourceBlock *block);

/* Whether the block does nothing but jump indirectly, as a PLT stub does. */
Bool source_only_jumps(const SourceBlock *block);

/* What the program does to the flags from `address` on, as far as can be seen a little way ahead
 * in the block's fixed mapping. What cannot be seen is taken to read them. */
FlagsUse source_flags_at(const SourceBlock *block, Addr address);

/* The same from the start of one of the block's instructions. */
FlagsUse source_flags_before(const SourceBlock *block, UInt index);

#endif
