/* Turns a plan's actions into machine code. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_ACTIONS_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_ACTIONS_H

#include "engine/direct/assembler.h"
#include "engine/direct/source.h"
#include "engine/plan.h"

/* A block while it is translated. */
typedef struct {
    SourceBlock source;
    Plan plan;
    Bool is_entered;    /* as in its Entry */
    Span depends_on;    /* as for cache_watch */
    Site *through_stub; /* the call whose PLT stub is written as a part of this block, or NULL */
    UInt next_action;   /* the first of the plan's that has not been written */
} Translation;

/* The next action if it is of that kind, which then counts as written; else NULL. */
const Action *take_action(Translation *t, ActionKind kind);

/* The run's counter in the running thread. */
Operand counter_of(const Run *run);

/* Writes ACTION_COUNT. */
void emit_count(const Run *run, Bool keeps_flags);

/* Writes ACTION_COUNT_AT_SITE and ACTION_ADVANCE_CLOCK, if they come next. */
void emit_additions(Translation *t, Bool keeps_flags);

/* Writes the actions of a run of one string instruction, which will execute RCX + 1 times. Leaves
 * that number in STACK_SLOT. */
void emit_repeated_count(Translation *t, const Run *run);

/* Writes that instruction's surcharges, if it has any, for when it has ended. */
void emit_repeated_surcharge(Translation *t);

/* Writes the step's other actions. A `destination` of 0 is computed: it is then in cpu.target, and
 * RCX has been spilled and may be overwritten. Those of a call come just before it, with its return
 * address in STACK_SLOT. A condition on an exit is the caller's to meet. */
void emit_transfer_actions(Translation *t, Addr destination, Bool is_call);

/* Writes a store of any value to a variable, with no effect on the flags. */
void emit_store(Operand variable, UWord value);

#endif
