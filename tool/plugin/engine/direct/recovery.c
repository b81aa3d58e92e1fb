/* The core's handler expects the program's registers in the guest state, and its own stack beneath
 * it. In the cache neither holds. So the kernel is given a signal stack for each thread, and we
 * run first: the newest mark at or before the faulting code says which instruction that was. */
#include "engine/direct/recovery.h"

#include "callstack/charge.h"
#include "callstack/frames.h"
#include "engine/direct/cache.h"
#include "engine/direct/cpu.h"
#include "util/arch.h"

#include <pub_tool_threadstate.h>

/* There are two or three for each block, so they are packed. */
typedef struct {
    UInt code;
    UInt counter; /* of the run, plus 1; or 0 */
    Addr address : 56;
    UChar state; /* the byte of a Mark that follows `run` */
} StoredMark;

enum { MARK_STATE_AT = sizeof(Run *) };

static ARRAY(StoredMark) marks[MAX_CHUNKS]; /* each in the order of their code */

static struct {
    Mark mark; /* without a run unless there has been a fault */
    Addr address;
    ULong repeats_left, repeats_done;
} fault;

void recovery_mark(Addr address, Mark mark)
{
    const StoredMark stored = {(UInt)(Addr)here, mark.run ? mark.run->counter + 1 : 0, address,
                               ((const UChar *)&mark)[MARK_STATE_AT]};
    ARRAY_PUSH(&marks[cache_chunk_of((Addr)here)], stored);
}

void recovery_forget_marks(void)
{
    for (SizeT chunk = 0; chunk < MAX_CHUNKS; chunk++)
        marks[chunk].count = 0;
}

void recovery_start_thread(ThreadId tid)
{
    enum { STACK_SIZE = 1 << 20 }; /* as the core's own; its handler may talk to a debugger */
    static void **stacks;
    if (!stacks)
        stacks = VG_(calloc)("irgrind.signal_stacks", VG_N_THREADS, sizeof *stacks);
    if (!stacks[tid])
        stacks[tid] = VG_(malloc)("irgrind.signal_stack", STACK_SIZE);
    const vki_stack_t stack = {.ss_sp = stacks[tid], .ss_size = STACK_SIZE};
    const Word result = SYSCALL(sigaltstack, (Addr)&stack, 0);
    tl_assert(result == 0);
}

static const StoredMark *mark_at(Addr code)
{
    const SizeT chunk = cache_chunk_of(code);
    SizeT after;
    BINARY_SEARCH(after, marks[chunk].count, marks[chunk].items[after].code <= code);
    return &marks[chunk].items[MAX(after, 1) - 1];
}

static ULong mmx_register(const struct vki_sigcontext *context, Operand which)
{
    enum { MM0 = 32, STRIDE = 16 }; /* as XSAVE stores them */
    return *(const ULong *)((const UChar *)context->fpstate + MM0 + (SizeT)STRIDE * which.base);
}

/* `saved` is in XSAVE's standard form. */
static void store_vectors(VexGuestAMD64State *guest, const UChar *saved)
{
    enum { XMM0 = 160, COMPONENTS = 512, HAS_UPPER_HALVES = 4, UPPER_HALVES = 576 };
    for (SizeT i = 0; i < 16; i++) {
        UChar *const ymm = (UChar *)&guest->guest_YMM0 + 32 * i;
        VG_(memcpy)(ymm, saved + XMM0 + 16 * i, 16);
        if (saved[COMPONENTS] & HAS_UPPER_HALVES)
            VG_(memcpy)(ymm + 16, saved + UPPER_HALVES + 16 * i, 16);
        else
            VG_(memset)(ymm + 16, 0, 16);
    }
}

static void store_registers(VexGuestAMD64State *guest, const struct vki_sigcontext *c)
{
    ULong registers[] = {c->rax, c->rcx, c->rdx, c->rbx, c->rsp, c->rbp, c->rsi, c->rdi,
                         c->r8,  c->r9,  c->r10, c->r11, c->r12, c->r13, c->r14, c->r15};
    if (fault.mark.spilled)
        registers[fault.mark.spilled] = cpu.spills[fault.mark.spilled];
    VG_(memcpy)(&guest->guest_RAX, registers, sizeof registers);
    guest->guest_RIP = fault.address;
    cpu_store_flags(c->eflags);
    store_vectors(guest, (const UChar *)c->fpstate);
    cpu_engine_state()->clock = mmx_register(c, CLOCK);
}

void recovery_before_fault(Int signal, vki_siginfo_t *info, const struct vki_ucontext *context)
{
    const struct vki_sigcontext *const registers = &context->uc_mcontext;
    const Bool is_from_kernel = info->si_code > 0;
    if (!is_from_kernel || cache_chunk_of(registers->rip) == MAX_CHUNKS)
        return;
    frames_settle();
    const StoredMark *const stored = mark_at(registers->rip);
    ((UChar *)&fault.mark)[MARK_STATE_AT] = stored->state;
    fault.mark.run = stored->counter ? run_at(stored->counter - 1) : NULL;
    fault.address = stored->address + (fault.mark.is_copy ? registers->rip - stored->code : 0);
    fault.repeats_left = registers->rcx;
    fault.repeats_done = mmx_register(registers, STACK_SLOT) - 1 - registers->rcx;
    store_registers(cpu.guest, registers);
    if (signal == VKI_SIGFPE || signal == VKI_SIGILL)
        info->_sifields._sigfault._addr = (void *)fault.address;
}

void recovery_cancel(void)
{
    fault.mark.run = NULL;
}

void recovery_correct_counts(Thread *thread)
{
    Run *const run = fault.mark.run;
    if (LIKELY(!run))
        return;
    fault.mark.run = NULL;
    if (fault.mark.is_repeating) {
        charge_correction(thread, run, -(Long)(fault.repeats_left + 1));
        charge_repeats(thread, run, (Long)fault.repeats_done);
        return;
    }
    if (fault.mark.is_counted)
        charge_correction(thread, run, -1);
    if (fault.mark.is_counted && !fault.mark.is_clocked)
        thread_add_to_clock(thread, run->count);
    charge_partial_run(thread, run, fault.address);
}
