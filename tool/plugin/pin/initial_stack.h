/* What a program finds on its stack when it starts: arguments, environment and auxiliary vector. */
#ifndef IRGRIND_PLUGIN_PIN_INITIAL_STACK_H
#define IRGRIND_PLUGIN_PIN_INITIAL_STACK_H

#include "util/common.h"

/* Applies the levers to the initial stack, and gives back the `argv0` that exec was called with. It
 * is NULL for the first program. Call as the first thread first enters generated code: before that,
 * the stack cannot grow. */
void initial_stack_prepare(ThreadId tid, const HChar *argv0);

/* The parts of the stack that /proc shows. Those of strings hold one after the other. */
typedef struct {
    Span arguments, environment, auxiliaries;
} InitialStack;

/* Where they are, under the stack lever. */
const InitialStack *initial_stack(void);

#endif
