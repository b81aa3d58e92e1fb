#include "util/arch.h"

#include "options/options.h"
#include "pin/clock.h"

#include <libvex_guest_arm64.h>
#include <pub_tool_machine.h>

#define REGISTER(name) offsetof(VexGuestARM64State, guest_##name)

enum { SYSCALL_LENGTH = 4 };

/* ---- System calls ---- */

Word arch_syscall(Syscall call)
{
    register UWord x8 __asm__("x8") = call.number;
    register UWord x0 __asm__("x0") = call.args[0];
    register UWord x1 __asm__("x1") = call.args[1];
    register UWord x2 __asm__("x2") = call.args[2];
    register UWord x3 __asm__("x3") = call.args[3];
    register UWord x4 __asm__("x4") = call.args[4];
    register UWord x5 __asm__("x5") = call.args[5];
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return (Word)x0;
}

static PtrdiffT argument_register(UInt index)
{
    return (PtrdiffT)(REGISTER(X0) + index * sizeof(ULong));
}

Syscall arch_get_syscall(ThreadId tid)
{
    Syscall call = {.number = guest_register(tid, REGISTER(X8))};
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        call.args[i] = guest_register(tid, argument_register(i));
    return call;
}

void arch_set_syscall(ThreadId tid, const Syscall *call)
{
    set_guest_register(tid, REGISTER(X8), call->number);
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        set_guest_register(tid, argument_register(i), call->args[i]);
}

void arch_set_result(ThreadId tid, Word result)
{
    set_guest_register(tid, REGISTER(X0), result);
}

void arch_step_syscall(ThreadId tid, Int direction)
{
    set_guest_register(tid, REGISTER(PC), VG_(get_IP)(tid) + direction * SYSCALL_LENGTH);
}

void arch_set_stack_pointer(ThreadId tid, Addr sp)
{
    set_guest_register(tid, REGISTER(XSP), sp);
}

Addr arch_clone_child_tid(const Syscall *clone)
{
    return clone->args[4];
}

/* ---- Instructions ---- */

static ULong counter_frequency(void)
{
    return SECOND;
}

void arch_pin_instruction(IRDirty *helper)
{
    if (!(options.levers & LEVER_CLOCK))
        return;
    if (VG_STREQ(helper->cee->name, "arm64g_dirtyhelper_MRS_CNTVCT_EL0"))
        helper->cee = mkIRCallee(0, "pinned", clock_read_counter);
    else if (VG_STREQ(helper->cee->name, "arm64g_dirtyhelper_MRS_CNTFRQ_EL0"))
        helper->cee = mkIRCallee(0, "pinned", counter_frequency);
}

/* What every server core since the Neoverse N1 has: FP, ASIMD, AES, PMULL, SHA1, SHA2, CRC32 and
 * atomics. */
UWord arch_pin_hwcap(UWord host)
{
    return host & 0x1fb;
}

const HChar *arch_unpinned(void)
{
    return options.levers & (LEVER_CPU | LEVER_THREADS)
               ? "on arm64 the levers pin neither the size of a cache line nor the retries of an "
                 "exclusive store"
               : NULL;
}

const HChar *arch_describe_cpu(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    static HChar text[64];
    VG_(snprintf)
    (text, sizeof text, "arm64 features=%x line=%u", host.hwcaps,
     1U << host.arm64_dMinLine_lg2_szB);
    return text;
}
