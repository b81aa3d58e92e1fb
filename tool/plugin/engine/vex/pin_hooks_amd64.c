#include "engine/vex/pin_hooks.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/processor.h"

#include <libvex_guest_amd64.h>

/* How many of the arguments VEX uses depends on the host and on its version. */
typedef void Cpuid(VexGuestAMD64State *state, ULong, ULong, ULong, ULong, ULong);

static Cpuid *vex_cpuid;

static void cpuid(VexGuestAMD64State *state, ULong a, ULong b, ULong c, ULong d, ULong e)
{
    const UInt leaf = (UInt)state->guest_RAX;
    vex_cpuid(state, a, b, c, d, e);
    processor_pin_cpuid(leaf, &state->guest_RBX, &state->guest_RCX);
}

/* 32 bits, and above them the carry flag that says they are good. */
static ULong rdrand(void)
{
    return 1ULL << 32 | processor_random();
}

static void rdtscp(VexGuestAMD64State *state)
{
    const ULong time = clock_read_counter();
    state->guest_RAX = (UInt)time;
    state->guest_RDX = time >> 32;
    state->guest_RCX = processor_number();
}

void *pin_hook_for(const IRCallee *helper)
{
    static const HChar prefix[] = "amd64g_dirtyhelper_";
    if (!starts_with(helper->name, prefix))
        return NULL;
    const HChar *const name = helper->name + sizeof prefix - 1;
    if ((options.levers & LEVER_CPU) && starts_with(name, "CPUID")) {
        vex_cpuid = (Cpuid *)helper->addr;
        return cpuid;
    }
    if ((options.levers & LEVER_ENTROPY) && (VG_STREQ(name, "RDRAND") || VG_STREQ(name, "RDSEED")))
        return rdrand;
    if ((options.levers & LEVER_CLOCK) && starts_with(name, "RDTSC"))
        return VG_STREQ(name, "RDTSC") ? (void *)clock_read_counter : (void *)rdtscp;
    return NULL;
}
