/* What a program finds on its stack when it starts: arguments, environment and auxiliary vector. */
#ifndef IRGRIND_PLUGIN_PIN_INITIAL_STACK_H
#define IRGRIND_PLUGIN_PIN_INITIAL_STACK_H

#include "util/common.h"

/* Applies the levers to the initial stack. Call as the first thread first enters generated code:
 * before that, the stack cannot grow. */
void initial_stack_pin(ThreadId tid, Bool is_first_program);

/* The environment's strings on the rebuilt stack, one after the other, and their size. */
const HChar *initial_stack_environment(SizeT *size);

#endif
