/* The helpers that generated code calls wherever control passes from one function to another, so
 * that the top frame is always the running function's.
 *
 * A frame lives until control reaches its return address, or the stack pointer rises above it,
 * which covers longjmp and exceptions. A tail call pushes a frame that closes with the one beneath.
 */
#ifndef IRGRIND_PLUGIN_CALLSTACK_TRANSFERS_H
#define IRGRIND_PLUGIN_CALLSTACK_TRANSFERS_H

#include "callstack/shadow_stack.h"

/* All helpers take the stack pointer and the thread's clock as they are after the transfer. */
typedef void TransferHelper(Site *site, Addr target, Addr sp, ULong clock);

typedef struct {
    TransferHelper *call;
    TransferHelper *jump;
    TransferHelper *ret; /* passed no Site, but the instruction's address in its place */
    /* A transfer into a PLT only stores its site at `last_site`. These finish it, given that site:
     * the first when the stub goes to the lazy binder, the second when it goes on to the callee. */
    TransferHelper *bind;
    TransferHelper *leave_plt;
    Site **last_site;
    /* A function's direct call to itself gets no frame. So `ret` has nothing to do for a return
     * into the same function that leaves the stack pointer below `*top`'s. */
    Frame *const *top;
    ULong *const *events; /* the vector to which generated code adds what it counts */
    const ULong *mask;    /* all ones while the thread is collecting, else 0 */
} TransferHelpers;

/* Tries to make the site's cache hold a transfer to `target` from the top frame, by lookups alone.
 * It calls nothing of the core's, and so uses no vector register. */
Bool transfer_recache(Site *site, Addr target);

/* The helpers for the options in force. Once the plan has met code of Go's they are others, which
 * read registers and keep frames by another stack pointer: see goroutines.h. */
const TransferHelpers *transfer_helpers(void);

#endif
