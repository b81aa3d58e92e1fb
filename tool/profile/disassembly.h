/* The instructions that a function ran, as text, through Capstone. */
#ifndef IRGRIND_PROFILE_DISASSEMBLY_H
#define IRGRIND_PROFILE_DISASSEMBLY_H

#include "base/error.h"
#include "profile/profile.h"

/* One instruction. Its strings live as long as the disassembler. */
typedef struct {
    const Instruction *instruction;
    const Block *block;
    const char *text; /* a call ends in the name of what it called most */
    /* The text without what another build of the same code may change: registers, addresses, stack
     * offsets, and the sense of a condition. */
    const char *shape;
    uint64_t target; /* of a direct jump or call; else 0 */
} Decoded;

/* By object and address. Free `items`. */
typedef VEC(Decoded) Disassembly;

typedef struct Disassembler Disassembler;

/* For a profile with KEEP_BLOCKS, which must not change until disassembler_close. Fails if it has
 * no blocks, or is of neither x86-64 nor arm64. */
Disassembler *disassembler_open(const Profile *profile, Error *error);

/* Releases the disassembler, which may be NULL. */
void disassembler_close(Disassembler *disassembler);

/* Adds the function's instructions. Fails, saying why, if the profile lacks any of them. */
bool disassemble(Disassembly *disassembly, Disassembler *disassembler, FunctionId function,
                 Error *error);

#endif
