/* Finds what the models need in a superblock's IR, and emits the code that simulate/batches.h
 * describes. As in callgrind, an access is what is left in the IR after VEX has optimised it. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_ACCESSES_H
#define IRGRIND_PLUGIN_ENGINE_VEX_ACCESSES_H

#include "engine/vex/emit.h"
#include "simulate/batches.h"

/* The batch that is being gathered. Set `emitter` and zero the rest. */
typedef struct {
    Emitter *emitter;
    Function *function;
    Addr instruction, next;
    UWord last_line; /* of the last instruction's end; 0 before the first */
    UInt count;
    Access accesses[MAX_BATCH];
    IRExpr *operands[MAX_BATCH];
} AccessWalk;

/* Whether the options need any of this. */
Bool accesses_are_needed(void);

/* Notes an instruction of `function`. Call accesses_flush first if that differs from the last. */
void accesses_of_instruction(AccessWalk *walk, Function *function, Addr address, UInt length);

/* Notes any other statement, before it is copied. */
void accesses_of_statement(AccessWalk *walk, const IRStmt *statement);

/* Notes how the superblock ends. */
void accesses_of_end(AccessWalk *walk, const IRSB *in);

/* Emits the batch. Call before control may leave, and before the top frame may change. */
void accesses_flush(AccessWalk *walk);

#endif
