#include "pin/processor.h"

#include "options/options.h"
#include "pin/affinity.h"
#include "pin/entropy.h"

#include <pub_tool_machine.h>

/* Valgrind reports one fixed processor for each level of features. Only these two bits follow the
 * host, and F16C, which every processor with AVX2 has. */
void processor_pin_cpuid(UInt leaf, ULong *rbx, ULong *rcx)
{
    enum { RDRAND_IN_LEAF_1 = 1 << 30, RDSEED_IN_LEAF_7 = 1 << 18 };
    if (leaf == 1)
        *rcx &= ~(ULong)RDRAND_IN_LEAF_1;
    if (leaf == 7)
        *rbx &= ~(ULong)RDSEED_IN_LEAF_7;
}

UInt processor_random(void)
{
    return (UInt)entropy_next();
}

UInt processor_number(void)
{
    return affinity_current_cpu(task_running());
}

/* The kernel copies part of the host's CPUID here. These are the bits that Valgrind reports. */
UWord processor_hwcap(UWord host)
{
    (void)host;
    return 0x078bfbff;
}

const HChar *processor_unpinned(void)
{
    return NULL;
}

HChar *processor_describe(void)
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
    return format_string("x86-64 %s%s%s%s", level, seen & VEX_HWCAPS_AMD64_F16C ? " f16c" : "",
                         seen & VEX_HWCAPS_AMD64_RDRAND ? " rdrand" : "",
                         seen & VEX_HWCAPS_AMD64_RDSEED ? " rdseed" : "");
}
