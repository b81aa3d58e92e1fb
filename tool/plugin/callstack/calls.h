/* Each thread's shadow call stack, which gives edges their inclusive costs and contexts their self
 * costs. Generated code drives it through transfers.h; this is for everything else. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_CALLS_H
#define IRGRIND_PLUGIN_CALLSTACK_CALLS_H

#include "count/threads.h"

/* Activates the thread's stack. Call as it enters generated code, after thread_resume. */
void calls_resume(Thread *thread);

/* The thread whose stack is active, or NULL. */
Thread *calls_thread(void);

/* Call after a change to the thread's collection. */
void calls_refresh(const Thread *thread);

/* Gives the handler that is about to run a stack of its own, outside the interrupted function. */
void calls_enter_signal(Thread *thread, Bool on_alternate_stack);

/* Goes back to the stack that the last signal interrupted, if that is still there. */
void calls_leave_signal(Thread *thread);

/* Closes all the thread's frames. Triggers switch collection back, but write no dump. */
void calls_discard(Thread *thread);

/* Charges the cost of open frames so far, ahead of a dump or a zeroing. */
void calls_flush(Thread *thread);

/* Sets `return_code` to 0 in every frame and site. */
void calls_forget_return_codes(void);

/* The node of the function that is running, under --record=stacks. */
Node *calls_node(Thread *thread);

/* The context that is charged for `function`, which is running; NULL for its plain one. */
Context *calls_context_of(const Thread *thread, const Function *function);

/* The site that is charged for `function`, a PLT or a skipped function that is running. */
Site *calls_site_to_charge(Thread *thread, const Function *function);

typedef struct {
    const Context *context;
    ULong calls;     /* along the edge that led here */
    ULong inclusive; /* of this activation, since the last dump */
} OpenCall;

/* Describes the frame at `depth`, from 0 for the outermost. False if the stack is not that deep. */
Bool calls_describe(const Thread *thread, SizeT depth, OpenCall *call);

#endif
