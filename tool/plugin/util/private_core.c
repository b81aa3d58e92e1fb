#include "util/private_core.h"

#include "config.h"
#include "protocol/demangling.h"
#include "util/arch.h"

#include <libvex.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_libcsetjmp.h>
#include <pub_tool_options.h>
#include <pub_tool_transtab.h>

#ifdef HAVE_CORE_DISCARD
void VG_(discard_translations)(Addr start, ULong size, const HChar *who);

void core_discard_range(Span span)
{
    VG_(discard_translations)(span.start, span.end - span.start, "irgrind");
}

Bool core_can_discard_anywhere(void)
{
    return True;
}
#else
void core_discard_range(Span span)
{
    VG_(discard_translations_safely)(span.start, span.end - span.start, "irgrind");
}

Bool core_can_discard_anywhere(void)
{
    return False;
}
#endif

void core_discard_translations(void)
{
    core_discard_range((Span){VKI_PAGE_SIZE, ~(Addr)0});
}

#ifdef HAVE_CORE_LOCK
enum { THREAD_YIELDING = 4 }; /* the core's VgTs_Yielding */
void VG_(release_BigLock)(ThreadId tid, UInt state, const HChar *who);
void VG_(acquire_BigLock)(ThreadId tid, const HChar *who);
Bool VG_(is_exiting)(ThreadId tid);

Bool core_can_unlock(void)
{
    return True;
}

void core_unlock(ThreadId tid)
{
    VG_(release_BigLock)(tid, THREAD_YIELDING, "irgrind");
}

Bool core_relock(ThreadId tid)
{
    VG_(acquire_BigLock)(tid, "irgrind");
    return !VG_(is_exiting)(tid);
}
#else
Bool core_can_unlock(void)
{
    return False;
}

void core_unlock(ThreadId tid)
{
    (void)tid;
}

Bool core_relock(ThreadId tid)
{
    (void)tid;
    return True;
}
#endif

/* The linker's --wrap sends the core's calls of a function F to __wrap_F. */

#ifdef HAVE_CORE_SIZES
/* The core's own defaults are 500 threads and at most 16 MiB. It only reserves the stack. GCC
 * raises its own limit to 64 MiB as it runs. */
enum { THREADS = 1024, LEAST_STACK = 64 << 20, UNLIMITED_STACK = 1 << 30 };

extern UInt VG_(clo_max_threads);
extern Word VG_(clo_main_stacksize);
extern struct vki_rlimit VG_(client_rlimit_stack);
void read_options(Int count, HChar **words) __asm__("__real_vgPlain_split_up_argv");
void set_sizes(Int count, HChar **words) __asm__("__wrap_vgPlain_split_up_argv");

/* The stack is made before a tool's first hook. The user's options come later, and win. */
void set_sizes(Int count, HChar **words)
{
    struct vki_rlimit stack = {0};
    VG_(getrlimit)(VKI_RLIMIT_STACK, &stack);
    VG_(clo_main_stacksize) = (Word)MIN(MAX(stack.rlim_cur, LEAST_STACK), UNLIMITED_STACK);
    VG_(clo_max_threads) = THREADS;
    read_options(count, words);
}

void core_pass_on_stack_limit(void)
{
    struct vki_rlimit real;
    if (VG_(getrlimit)(VKI_RLIMIT_STACK, &real) == 0 &&
        VG_(client_rlimit_stack).rlim_cur > real.rlim_cur)
        VG_(setrlimit)(VKI_RLIMIT_STACK, &VG_(client_rlimit_stack));
}
#else
void core_pass_on_stack_limit(void)
{
}
#endif

#ifdef HAVE_CORE_MKSTEMP
Int make_temporary(const HChar *name, HChar *path) __asm__("__real_vgPlain_mkstemp");
Int make_under_random_name(const HChar *name, HChar *path) __asm__("__wrap_vgPlain_mkstemp");

/* The core names its files by process ids, which two runs in pid namespaces may share, and it
 * reports a clash on the program's standard error. `path` has no room for a longer name. */
Int make_under_random_name(const HChar *name, HChar *path)
{
    ULong random = 0;
    HChar digits[24];
    SYSCALL(getrandom, (UWord)&random, sizeof random, 0);
    const SizeT count = VG_(sprintf)(digits, "%020llu", random);
    return make_temporary(digits + count - MIN(count, VG_(strlen)(name)), path);
}
#endif

#ifdef HAVE_CORE_KILL_SELF
static void (*on_fatal_signal)(Int signal);
void kill_self(Int signal) __asm__("__real_vgPlain_kill_self");
void report_and_kill_self(Int signal) __asm__("__wrap_vgPlain_kill_self");

void report_and_kill_self(Int signal)
{
    if (on_fatal_signal)
        on_fatal_signal(signal);
    kill_self(signal);
}

Bool core_on_fatal_signal(void (*callback)(Int signal))
{
    on_fatal_signal = callback;
    return True;
}
#else
Bool core_on_fatal_signal(void (*callback)(Int signal))
{
    (void)callback;
    return False;
}
#endif

#ifdef HAVE_CORE_DEMANGLER
extern Bool VG_(clo_demangle);
Int cplus_demangle_v3_callback(const HChar *symbol, Int flags,
                               void (*receive)(const HChar *, SizeT, void *), void *closure);
__attribute__((noreturn)) void
vgModuleLocal_call_on_new_stack_0_1(Addr stack, Addr return_to, void (*call)(Word), Word argument);

/* The core's stacks are too small, so this runs on one of its own, and leaves it by a long jump. */
static struct {
    HChar text[MAX_DEMANGLED + 1];
    SizeT length;
    Bool is_whole;
    VG_MINIMAL_JMP_BUF(end);
} demangling;

static void receive_text(const HChar *text, SizeT length, void *unused)
{
    (void)unused;
    if (demangling.length + length > MAX_DEMANGLED)
        VG_MINIMAL_LONGJMP(demangling.end);
    VG_(memcpy)(demangling.text + demangling.length, text, length);
    demangling.length += length;
}

static void demangle(Word symbol)
{
    enum { PARAMS = 1, ANSI = 2, NO_RECURSE_LIMIT = 1 << 18 }; /* libiberty's DMGL_ flags */
    demangling.is_whole =
        cplus_demangle_v3_callback((const HChar *)symbol, PARAMS | ANSI | NO_RECURSE_LIMIT,
                                   receive_text, NULL) != 0;
    VG_MINIMAL_LONGJMP(demangling.end);
}

const HChar *core_demangle_long(const HChar *symbol)
{
    enum { STACK_SIZE = DEMANGLING_STACK + (2 << 20) }; /* with room for printing */
    static HChar *stack;
    if (!VG_(clo_demangle) || !starts_with(symbol, "_Z") || !demangling_fits_stack(symbol))
        return NULL;
    if (!stack)
        stack = VG_(malloc)("irgrind.demangling", STACK_SIZE);
    demangling.length = 0;
    demangling.is_whole = False;
    if (!VG_MINIMAL_SETJMP(demangling.end))
        vgModuleLocal_call_on_new_stack_0_1((Addr)stack + STACK_SIZE, 0, demangle, (Word)symbol);
    demangling.text[demangling.length] = '\0';
    return demangling.is_whole ? demangling.text : NULL;
}
#else
const HChar *core_demangle_long(const HChar *symbol)
{
    (void)symbol;
    return NULL;
}
#endif

Bool core_skips_ir_checks;

#ifdef HAVE_CORE_IR_CHECK
/* VEX type-checks each superblock several times, whatever --sanity-level says. */
ARCH_WRAP_UNLESS("sanityCheckIRSB", "core_skips_ir_checks");
#endif

#ifdef HAVE_CORE_IR_CLEANUP
/* VEX optimises a superblock again after a tool has seen it. What we add leaves nothing to fold,
 * and the three passes take a sixteenth of a short run. */
IRSB *skip_folding(IRSB *block) __asm__("__wrap_cprop_BB");
void skip_dead_code(IRSB *block) __asm__("__wrap_do_deadcode_BB");

IRSB *skip_folding(IRSB *block)
{
    return block;
}

void skip_dead_code(IRSB *block)
{
    (void)block;
}
#endif

Bool (*core_skips_optimising)(Addr address);
Bool (*core_discards_block)(Addr address);
UInt core_cache_line_log2;

#ifdef HAVE_CORE_VEX_CONTROL
extern VexControl vex_control;
VexTranslateResult translate(VexTranslateArgs *job) __asm__("__real_LibVEX_Translate");
VexTranslateResult translate_at_level(VexTranslateArgs *job) __asm__("__wrap_LibVEX_Translate");

VexTranslateResult translate_at_level(VexTranslateArgs *job)
{
    const Bool is_discarded = core_discards_block(job->guest_bytes_addr);
    const Bool is_cold = core_skips_optimising(job->guest_bytes_addr) || is_discarded;
    vex_control.guest_max_insns = is_discarded ? 1 : VG_(clo_vex_control).guest_max_insns;
    vex_control.iropt_level = is_cold ? 0 : VG_(clo_vex_control).iropt_level;
    vex_control.iropt_register_updates_default =
        VG_(clo_vex_control).iropt_register_updates_default; /* for generated code */
    job->abiinfo_both.guest__use_fallback_LLSC = True;
    if (core_cache_line_log2) {
        job->archinfo_guest.arm64_dMinLine_lg2_szB = core_cache_line_log2;
        job->archinfo_guest.arm64_iMinLine_lg2_szB = core_cache_line_log2;
    }
    return translate(job);
}

Bool core_can_change_processor(void)
{
    return True;
}
#else
Bool core_can_change_processor(void)
{
    return False;
}
#endif

#ifdef HAVE_DIRECT_ENGINE
enum { SMC_CHECK_ALL = 2, VGDB_FULL = 2 }; /* the core's Vg_SmcAll and Vg_VgdbFull */
extern UInt VG_(clo_smc_check), VG_(clo_vgdb);
Addr VG_(redir_do_lookup)(Addr address, Bool *is_wrapper);
Bool remote_connected(void);

CoreHooks core_hooks;

Bool core_redirects(Addr address)
{
    return VG_(redir_do_lookup)(address, NULL) != address;
}

Bool core_checks_all_code(void)
{
    return VG_(clo_smc_check) == SMC_CHECK_ALL;
}

Bool core_expects_debugger(void)
{
    return VG_(clo_vgdb) == VGDB_FULL;
}

void discard(Addr start, ULong size,
             const HChar *who) __asm__("__real_vgPlain_discard_translations");
void report_and_discard(Addr start, ULong size,
                        const HChar *who) __asm__("__wrap_vgPlain_discard_translations");

void report_and_discard(Addr start, ULong size, const HChar *who)
{
    if (core_hooks.on_discard && !VG_(strstr)(who, "INVALICACHE"))
        core_hooks.on_discard((Span){start, start + size},
                              remote_connected() && !VG_STREQ(who, "irgrind"));
    discard(start, size, who);
}

void core_discard_vex_range(Span span)
{
    discard(span.start, span.end - span.start, "irgrind");
}

typedef void SignalHandler(Int signal, vki_siginfo_t *info, struct vki_ucontext *context);
Int set_action(Int signal, const vki_sigaction_toK_t *action,
               vki_sigaction_fromK_t *old) __asm__("__real_vgPlain_sigaction");
Int set_hooked_action(Int signal, const vki_sigaction_toK_t *action,
                      vki_sigaction_fromK_t *old) __asm__("__wrap_vgPlain_sigaction");

static SignalHandler *fault_handlers[VKI_SIGSEGV + 1]; /* the core's */

static void on_fault(Int signal, vki_siginfo_t *info, struct vki_ucontext *context)
{
    core_hooks.before_fault(signal, info, context);
    fault_handlers[signal](signal, info, context);
    core_hooks.after_fault();
}

/* The core checks that the action it replaces is the one that it set, so it must not see ours. */
Int set_hooked_action(Int signal, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old)
{
    const Bool is_fault = signal == VKI_SIGSEGV || signal == VKI_SIGBUS || signal == VKI_SIGFPE ||
                          signal == VKI_SIGILL;
    if (!is_fault || !core_hooks.before_fault)
        return set_action(signal, action, old);

    SignalHandler *const before = fault_handlers[signal];
    vki_sigaction_toK_t hooked = action ? *action : (vki_sigaction_toK_t){0};
    if ((Addr)hooked.ksa_handler > (Addr)VKI_SIG_IGN) {
        fault_handlers[signal] = (SignalHandler *)(Addr)hooked.ksa_handler;
        hooked.ksa_handler = (__vki_sighandler_t)(Addr)on_fault;
        hooked.sa_flags |= VKI_SA_ONSTACK;
    }
    const Int result = set_action(signal, action ? &hooked : NULL, old);
    if (old && (Addr)old->ksa_handler == (Addr)on_fault) {
        old->ksa_handler = (__vki_sighandler_t)(Addr)before;
        old->sa_flags &= ~VKI_SA_ONSTACK;
    }
    return result;
}
#endif
