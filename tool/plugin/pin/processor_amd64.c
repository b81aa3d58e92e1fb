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
    return options.levers & LEVER_CPU ? 0x078bfbff : host;
}

void processor_start(void)
{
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

/* The processor that Valgrind's CPUID shows, at the speed of the clock lever's cycle counter. */
void processor_write_info(Int fd, UInt cpu)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    write_format(
        fd,
        "processor\t: %u\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 60\n"
        "model name\t: Intel(R) Core(TM) i7-4910MQ CPU @ 2.90GHz\nstepping\t: 3\n"
        "cpu MHz\t\t: 1000.000\ncache size\t: 8192 KB\nphysical id\t: 0\nsiblings\t: %lld\n"
        "core id\t\t: %u\ncpu cores\t: %lld\napicid\t\t: %u\nfpu\t\t: yes\ncpuid level\t: 13\n"
        "flags\t\t: fpu tsc cx8 cmov clflush mmx fxsr sse sse2 syscall nx lm constant_tsc%s%s%s\n"
        "bogomips\t: 2000.00\nclflush size\t: 64\ncache_alignment\t: 64\n"
        "address sizes\t: 39 bits physical, 48 bits virtual\n\n",
        cpu, options.cpus, cpu, options.cpus, cpu,
        host.hwcaps & VEX_HWCAPS_AMD64_SSSE3 ? " pni ssse3 cx16 lahf_lm" : "",
        host.hwcaps & VEX_HWCAPS_AMD64_AVX ? " pclmulqdq sse4_1 sse4_2 popcnt aes xsave avx rdtscp"
                                           : "",
        host.hwcaps & VEX_HWCAPS_AMD64_AVX2 ? " fma movbe f16c abm bmi1 avx2 bmi2 erms" : "");
}
