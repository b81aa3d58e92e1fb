/* Code that all blocks share: the way to the plan's helpers, and the search for the target of an
 * indirect transfer. Routines keep every register and flag unless they say otherwise. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_ROUTINES_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_ROUTINES_H

#include "engine/direct/cache.h"
#include "engine/direct/fast_paths.h"

/* Writes the routines that every program needs. The others are written when they are first used. */
void routines_start(void);

/* Call when the cache is flushed. */
void routines_forget_entries(void);

/* Call when arc_paths_are_used has changed, with no frame on an arc and no routine under way. */
void routines_rewrite_helpers(void);

/* Writes the code of an action that calls a helper. The site is in RCX, which has been spilled, and
 * the destination in cpu.target. The code of a call must come just before the call
 * itself, whose slot of the stack it uses. */
void emit_helper(ActionKind kind, PathVariant variant, Bool keeps_flags);

/* Writes a return to the address on top of the stack, which is 8 below where it will end.
 * STACK_SLOT holds what belongs in that slot afterwards. Unless `from` is NULL this is also
 * ACTION_RETURN, for the instruction of that function whose address is in cpu.operand. */
void emit_return(const Function *from);

/* Writes a return from a direct recursion, which closes no frame. It runs on, for emit_return, if
 * IF_LEAVING_OR_POPPING holds or the table of returns lacks the target. */
void emit_recursive_return(const Function *from);

/* Writes the start of an ENTRY_RETURN. */
void emit_return_check(Addr target);

/* Makes the next return to the entry's address find it. */
void routines_expect_return(const Entry *entry);

/* Writes code that does so, unless the call opens a frame, which will hold the entry's code. */
void emit_expect_return(const Entry *entry, Bool opens_frame);

/* Writes code that puts in RCX where an indirect transfer goes, given its target in cpu.target and
 * in `target`. RCX has been spilled. `kind` is ENTRY_INDIRECT_JUMP or ENTRY_INDIRECT_CALL. */
void emit_indirect_lookup(LinkKind kind, Operand target);

/* Writes the start of an entry of either kind, which the lookup finds from now on. */
void emit_indirect_check(LinkKind kind, Addr target);

#endif
