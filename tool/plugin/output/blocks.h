/* Turns runs, which overlap where code jumps into the middle of one, into disjoint instructions and
 * basic blocks. */
#ifndef IRGRIND_PLUGIN_OUTPUT_BLOCKS_H
#define IRGRIND_PLUGIN_OUTPUT_BLOCKS_H

#include "count/counters.h"

typedef struct {
    Addr offset;
    ULong executions;
    SourceLine source;
    UChar length;
    Bool ends_block;
} Instruction;

typedef ARRAY(Instruction) Instructions;

/* Adds the instructions of a cost's run to those of its function, which stay in order of offset. */
void instructions_add(Instructions *instructions, const Cost *cost);

/* How many instructions the basic block has that starts at index `first`. */
SizeT instructions_in_block(const Instructions *instructions, SizeT first);

#endif
