/* Code that all blocks share: the way to the plan's helpers, and the search for the target of an
 * indirect transfer. Routines keep every register and flag unless they say otherwise. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_ROUTINES_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_ROUTINES_H

#include "engine/direct/cache.h"
#include "engine/plan.h"

/* Writes the routines that every program needs. The others are written when they are first used. */
void routines_start(void);

/* Call when the cache is flushed. */
void routines_forget_entries(void);

/* Writes the code of an action that calls a helper. The site is in RCX, which has been spilled, and
 * the destination in cpu.target. The code of a call or a recursion must come just before the call
 * itself, whose slot of the stack it uses. */
void emit_helper(ActionKind kind, const Function *from, Bool keeps_flags);

/* Writes a return, given its target in cpu.target and in RCX, which has been spilled. The stack
 * pointer is 8 below where it will end, and STACK_SLOT holds what it points to. Unless `from` is
 * NULL this is also ACTION_RETURN, for the instruction of that function whose address is in
 * cpu.operand. */
void emit_return(const Function *from);

/* Writes code that makes returns to `target` go to where land_return is called. */
UChar *emit_expect_return(Addr target);

/* Takes what emit_expect_return has returned. */
void land_return(UChar *expected);

/* These three are for the kinds of entry that check their target. */

/* Writes code that puts in RCX where a transfer goes, given its target in cpu.target and in
 * `target`. RCX has been spilled. */
void emit_lookup(LinkKind kind, Operand target);

/* Writes the start of an entry, which the lookup finds from now on. */
void emit_target_check(LinkKind kind, Addr target);

/* Makes the lookup try the entry at `code` first. */
void routines_prefer(LinkKind kind, Addr target, const UChar *code);

#endif
