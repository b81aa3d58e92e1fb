/* The names of --separate-recs and --separate-callers: f'2'caller'outer. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_SEPARATION_H
#define IRGRIND_PLUGIN_CALLSTACK_SEPARATION_H

#include "callstack/shadow_stack.h"

/* The context in which `callee` runs if it is called now. Call stack_reserve first. */
Context *context_for_call(const CallStack *stack, Function *callee);

#endif
