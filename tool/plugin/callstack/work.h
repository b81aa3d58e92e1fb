/* What the calls of known functions have done: the bytes that `steady` prices, and the blocks that
 * were allocated.
 *
 * Generated code keeps such a function's arguments in its frame, and marks that FRAME_MEASURED. The
 * rest waits for the return, since only then is it sure that the arguments can be read. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_WORK_H
#define IRGRIND_PLUGIN_CALLSTACK_WORK_H

#include "count/context_tree.h"
#include "util/arch.h"

/* Charges the top frame, which is marked and is returning `result`, and takes the mark off. */
void work_measure(UWord result);

/* The same, but False if that would take a call into the core. So it uses no vector register. */
Bool work_measure_quickly(UWord result);

/* What an instruction that repeats costs in `steady` beyond what it counts, in PRICE_UNITs. It
 * counts once for each element, and once more. */
typedef struct {
    Int each_count, at_end;
} RepeatSurcharge;

/* That of the instruction from `start` up to `end` in `function`, which may be NULL; zero unless
 * it is repriced. */
RepeatSurcharge work_of_repeat(const Function *function, Addr start, Addr end);

/* The node's self cost in `steady`. */
ULong work_steady_cost(const Node *node);

#endif
