/* A profile's machine code: instructions, the inlined calls that hold them, and the project's
 * source files. Strings that are passed in must be the profile's own. */
#ifndef IRGRIND_PROFILE_CODE_H
#define IRGRIND_PROFILE_CODE_H

#include "base/error.h"
#include "profile/profile.h"

/* The bytes that a digit of Block.lengths stands for; 0 if it is no digit. */
static inline unsigned length_of_digit(char digit)
{
    return is_digit(digit)                ? (unsigned)(digit - '0')
           : digit >= 'a' && digit <= 'z' ? (unsigned)(digit - 'a' + 10)
                                          : 0;
}

/* The address after the instruction. */
static inline uint64_t instruction_end(const Instruction *instruction)
{
    return instruction->place.address + strlen(instruction->bytes) / 2;
}

/* Each adds the item, unless the profile has one with its key. The first returns its id. */
uint32_t profile_add_inlined_call(Profile *profile, InlinedCall call);
void profile_add_instruction(Profile *profile, Instruction instruction);

/* Profiles that are merged may disagree on a file's text. It then has no copy. */
void profile_add_source(Profile *profile, SourceFile source);

/* The item with that key, or NULL. It is good until one is added. */
const Instruction *profile_find_instruction(const Profile *profile, const char *object,
                                            uint64_t address);
const SourceFile *profile_find_source(const Profile *profile, const char *path);

/* The object's build id, or "". NULL if the profile does not list it, or has several builds. */
const char *profile_build_id(const Profile *profile, const char *object);

/* Says that the profile has no blocks, and how to record them. Returns false. */
bool error_no_blocks(Error *error, const Profile *profile);

typedef VEC(const Instruction *) Instructions;

/* Replaces `instructions` with the block's. False, leaving none, if the profile lacks any. */
bool block_instructions(Instructions *instructions, const Profile *profile, const Block *block);

#endif
