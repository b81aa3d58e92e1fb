/* Turns a fault in the cache into a fault of the program's. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_RECOVERY_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_RECOVERY_H

#include "count/threads.h"

/* How the processor's state differs from the program's, before one of its instructions. */
typedef struct {
    Run *run;              /* that holds the instruction, or NULL */
    Bool is_counted : 1;   /* the run's counter has been raised already */
    Bool is_clocked : 1;   /* and so has the clock */
    Bool is_repeating : 1; /* both, by 1 more than RCX */
    Bool is_copy : 1;      /* the code from here on is the program's, byte for byte */
    UChar spilled : 4;     /* a register whose value is in `cpu`, or RAX's number for none */
} Mark;

/* Notes that the code that is written next stands for the instruction at `address`. Any code that
 * can fault needs a mark. */
void recovery_mark(Addr address, Mark mark);

/* Call when the cache is flushed. */
void recovery_forget_marks(void);

/* Call in each new thread. */
void recovery_start_thread(ThreadId tid);

/* Called before the core's handler for a fault. If it is the cache's, stores the program's state.
 */
void recovery_before_fault(Int signal, vki_siginfo_t *info, const struct vki_ucontext *context);

/* Called if the core has mended the fault, as when the stack grows, and the cache runs on. */
void recovery_cancel(void);

/* If the thread has stopped for a fault, counts only the instructions before that one. */
void recovery_correct_counts(Thread *thread);

#endif
