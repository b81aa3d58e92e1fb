/* Makes stacks and regions follow the goroutines of a Go program, from Go 1.18 on.
 *
 * Each function takes a transfer's stack pointer, and returns the one to keep frames by. They read
 * two registers: arch_abi.goroutine where the runtime jumps to a goroutine, and arch_abi.result
 * where it returns a new one. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_GOROUTINES_H
#define IRGRIND_PLUGIN_CALLSTACK_GOROUTINES_H

#include "callstack/frames.h"

/* Where frames take the top of every goroutine's stack to be. */
#define GOROUTINE_STACK_TOP ((Addr)1 << 62)

typedef struct Goroutine {
    const Span *stack; /* in the program's memory: how the runtime's `g`, never freed, begins */
    ARRAY(SavedFrame) frames; /* innermost first */
    Collection collection;
    Bool is_new;
    Bool is_runtimes; /* such as a worker of the collector's */
} Goroutine;

/* Call ahead of the helper of each kind. */
Addr goroutines_before_call(const Site *site, Addr sp);
Addr goroutines_before_jump(const Site *site, Addr target, Addr sp);
Addr goroutines_before_return(Addr sp);

/* Call when a signal's handler has returned. Go's may have made it look as if the interrupted
 * function had made a call, to preempt it or to panic. */
void goroutines_after_signal(void);

#endif
