/* Copies the program's instructions into the cache. Only an operand that is relative to the
 * instruction's own address has to change. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_COPY_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_COPY_H

#include "engine/direct/assembler.h"
#include "engine/direct/recovery.h"
#include "engine/direct/source.h"

/* Writes the block's instructions from `first` up to `end`, none of them a transfer, with marks. */
void copy_instructions(const SourceBlock *block, UInt first, UInt end, Mark mark);

/* Writes a load into RCX, which has been spilled, of where the block's last instruction jumps or
 * calls. */
void copy_indirect_target(const SourceBlock *block, Mark mark);

#endif
