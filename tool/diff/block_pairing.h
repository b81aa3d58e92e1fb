/* Finds which instruction of a function is which in another build, and so what its blocks gained.
 */
#ifndef IRGRIND_DIFF_BLOCK_PAIRING_H
#define IRGRIND_DIFF_BLOCK_PAIRING_H

#include "diff/source_pairs.h"
#include "profile/disassembly.h"

/* What is shown of an instruction is the candidate's, unless it was removed. */
typedef struct {
    Change change; /* its executions as the cost, and its line */
    uint64_t address;
    const char *text;
} InstructionChange;

/* A block of the candidate with the instructions that were removed from it; or one that is gone. */
typedef struct {
    Change change; /* the sum of its instructions' */
    uint64_t
        address[SIDES]; /* the base's is of the block that its first paired instruction was in */
    VEC(InstructionChange) instructions;
} BlockChange;

typedef VEC(BlockChange) BlockChanges;

/* An instruction that both builds ran as often, but that the compiler put on another line. */
typedef struct {
    const Block *blocks[SIDES];
    InlinedLine lines[SIDES];
} MovedInstruction;

typedef VEC(MovedInstruction) MovedInstructions;

/* What the comparisons of two profiles' functions share. */
typedef struct {
    SourcePairs *pairs;
    bool project_only;       /* as in line_of_instruction */
    Interner *strings;       /* for those of the results */
    MovedInstructions moved; /* in files whose lines could be paired; free `items` */
} BlockComparison;

/* The blocks of `function` that execute more or fewer instructions, the largest change first. Call
 * block_changes_free. */
BlockChanges blocks_pair(BlockComparison *comparison, const Function *function,
                         const Disassembly sides[SIDES]);
void block_changes_free(BlockChanges *blocks);

#endif
