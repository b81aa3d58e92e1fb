/* The uses of private symbols of Valgrind's core, bar those in core_memory.c and
 * symbols/core_dwarf.h. configure probes for each, and the plugin works without it. */
#ifndef IRGRIND_PLUGIN_UTIL_PRIVATE_CORE_H
#define IRGRIND_PLUGIN_UTIL_PRIVATE_CORE_H

#include "util/common.h"

/* Throws away all translations. The public way to do that works only in a client request or a
 * monitor command. */
void core_discard_translations(void);

/* The same for the translations of the code at these addresses. */
void core_discard_range(Span span);

/* Whether those two work in a system call's hook too. */
Bool core_can_discard_anywhere(void);

/* Whether core_unlock and core_relock can be used. */
Bool core_can_unlock(void);

/* Lets other threads run. Until core_relock, the caller may touch no shared state. */
void core_unlock(ThreadId tid);

/* Waits to be the one running thread again. False if the thread has been told to exit. */
Bool core_relock(ThreadId tid);

/* Call before an exec. The core only pretends to raise the stack's limit, so the next program would
 * start with the old one. */
void core_pass_on_stack_limit(void);

/* Has `callback` called if the process, once the tool has finished, dies of a signal. False if the
 * core cannot be made to tell. */
Bool core_on_fatal_signal(void (*callback)(Int signal));

/* Whether VEX leaves out its checks of each superblock, where it can be made to. */
extern Bool core_skips_ir_checks;

/* The name of a C++ symbol that is too long for the core to demangle, or NULL. Good until the next
 * call. */
const HChar *core_demangle_long(const HChar *symbol);

/* Must be set. Whether the superblock at `address` runs too rarely to be worth optimising. */
extern Bool (*core_skips_optimising)(Addr address);

/* Must be set. Whether the tool will throw that superblock away, so that one instruction will do.
 */
extern Bool (*core_discards_block)(Addr address);

/* Whether the processor that VEX translates for can be changed. If so, an exclusive store on arm64
 * fails only when the value has changed, and not at each of the host's interrupts. */
Bool core_can_change_processor(void);

/* If it can: the size of arm64's cache lines as the program sees them, as a power of two, or 0 for
 * the host's. */
extern UInt core_cache_line_log2;

/* The rest exists only where the direct engine does. */

/* Whether the core runs other code in place of that at `address`, as for a function wrapper. */
Bool core_redirects(Addr address);

/* Whether --smc-check says that even code from a file may change. */
Bool core_checks_all_code(void);

/* Whether --vgdb says that a debugger must be able to stop at every instruction. */
Bool core_expects_debugger(void);

typedef struct {
    /* Run before the core's handler for a fault, and after it if it returns. All three run on the
     * thread's signal stack. */
    void (*before_fault)(Int signal, vki_siginfo_t *info, const struct vki_ucontext *context);
    void (*after_fault)(void);
    /* Runs when translations are thrown away, unless by a check of VEX's own. */
    void (*on_discard)(Span span, Bool is_for_debugger);
} CoreHooks;

/* Set all or none, at start-up. */
extern CoreHooks core_hooks;

/* As core_discard_range, unseen by the hook. */
void core_discard_vex_range(Span span);

#endif
