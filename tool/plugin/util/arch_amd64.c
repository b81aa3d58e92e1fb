#include "util/arch.h"

#include "options/options.h"
#include "pin/affinity.h"
#include "pin/clock.h"
#include "pin/entropy.h"

#include <libvex_guest_amd64.h>
#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

#define REGISTER(name) offsetof(VexGuestAMD64State, guest_##name)

enum { SYSCALL_LENGTH = 2 };

static const PtrdiffT argument_registers[SYSCALL_ARGUMENTS] = {
    REGISTER(RDI), REGISTER(RSI), REGISTER(RDX), REGISTER(R10), REGISTER(R8), REGISTER(R9)};

/* ---- System calls ---- */

Word arch_syscall(Syscall call)
{
    register UWord r10 __asm__("r10") = call.args[3];
    register UWord r8 __asm__("r8") = call.args[4];
    register UWord r9 __asm__("r9") = call.args[5];
    Word result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(call.number), "D"(call.args[0]), "S"(call.args[1]), "d"(call.args[2]),
                       "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}

Syscall arch_get_syscall(ThreadId tid)
{
    Syscall call = {.number = guest_register(tid, REGISTER(RAX))};
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        call.args[i] = guest_register(tid, argument_registers[i]);
    return call;
}

void arch_set_syscall(ThreadId tid, const Syscall *call)
{
    set_guest_register(tid, REGISTER(RAX), call->number);
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        set_guest_register(tid, argument_registers[i], call->args[i]);
}

void arch_set_result(ThreadId tid, Word result)
{
    set_guest_register(tid, REGISTER(RAX), result);
}

void arch_step_syscall(ThreadId tid, Int direction)
{
    set_guest_register(tid, REGISTER(RIP), VG_(get_IP)(tid) + direction * SYSCALL_LENGTH);
}

void arch_set_stack_pointer(ThreadId tid, Addr sp)
{
    set_guest_register(tid, REGISTER(RSP), sp);
}

Addr arch_clone_child_tid(const Syscall *clone)
{
    return clone->args[3];
}

/* ---- Instructions ---- */

/* How many of the arguments VEX uses depends on the host and on its version. */
typedef void Cpuid(VexGuestAMD64State *state, ULong, ULong, ULong, ULong, ULong);

static Cpuid *vex_cpuid;

/* VEX reports one fixed processor for each level of features. Only these two bits follow the host,
 * and F16C, which every processor with AVX2 has. */
static void cpuid(VexGuestAMD64State *state, ULong a, ULong b, ULong c, ULong d, ULong e)
{
    enum { RDRAND_IN_LEAF_1 = 1 << 30, RDSEED_IN_LEAF_7 = 1 << 18 };
    const UInt leaf = (UInt)state->guest_RAX;
    vex_cpuid(state, a, b, c, d, e);
    if (leaf == 1)
        state->guest_RCX &= ~(ULong)RDRAND_IN_LEAF_1;
    if (leaf == 7)
        state->guest_RBX &= ~(ULong)RDSEED_IN_LEAF_7;
}

/* 32 bits, and above them the carry flag that says they are good. */
static ULong rdrand(void)
{
    return 1ULL << 32 | (UInt)entropy_next();
}

static void rdtscp(VexGuestAMD64State *state)
{
    const ULong time = clock_read_counter();
    state->guest_RAX = (UInt)time;
    state->guest_RDX = time >> 32;
    state->guest_RCX = affinity_current_cpu(task_of(VG_(get_running_tid)()));
}

void arch_pin_instruction(IRDirty *helper)
{
    static const HChar prefix[] = "amd64g_dirtyhelper_";
    if (!starts_with(helper->cee->name, prefix))
        return;
    const HChar *const name = helper->cee->name + sizeof prefix - 1;
    void *ours = NULL;
    if ((options.levers & LEVER_CPU) && starts_with(name, "CPUID")) {
        vex_cpuid = (Cpuid *)helper->cee->addr;
        ours = cpuid;
    } else if ((options.levers & LEVER_ENTROPY) &&
               (VG_STREQ(name, "RDRAND") || VG_STREQ(name, "RDSEED"))) {
        ours = rdrand;
    } else if ((options.levers & LEVER_CLOCK) && starts_with(name, "RDTSC")) {
        ours = VG_STREQ(name, "RDTSC") ? (void *)clock_read_counter : (void *)rdtscp;
    }
    if (ours)
        helper->cee = mkIRCallee(0, "pinned", ours);
}

/* The kernel copies part of the host's CPUID here. These are the bits that VEX reports instead. */
UWord arch_pin_hwcap(UWord host)
{
    (void)host;
    return 0x078bfbff;
}

const HChar *arch_unpinned(void)
{
    return NULL;
}

const HChar *arch_describe_cpu(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    const UInt hidden =
        options.levers & LEVER_CPU ? VEX_HWCAPS_AMD64_RDRAND | VEX_HWCAPS_AMD64_RDSEED : 0;
    const UInt seen = host.hwcaps & ~hidden;
    const HChar *const level = seen & VEX_HWCAPS_AMD64_AVX2    ? "avx2"
                               : seen & VEX_HWCAPS_AMD64_AVX   ? "avx"
                               : seen & VEX_HWCAPS_AMD64_SSSE3 ? "ssse3"
                                                               : "sse2";
    static HChar text[64];
    VG_(snprintf)
    (text, sizeof text, "x86-64 %s%s%s%s", level, seen & VEX_HWCAPS_AMD64_F16C ? " f16c" : "",
     seen & VEX_HWCAPS_AMD64_RDRAND ? " rdrand" : "",
     seen & VEX_HWCAPS_AMD64_RDSEED ? " rdseed" : "");
    return text;
}
