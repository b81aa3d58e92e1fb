#include "pin/processor.h"

#include "options/options.h"
#include "pin/clock.h"

#include <pub_tool_machine.h>

ULong processor_counter_frequency(void)
{
    return SECOND;
}

/* What every server core since the Neoverse N1 has: FP, ASIMD, AES, PMULL, SHA1, SHA2, CRC32 and
 * atomics. */
UWord processor_hwcap(UWord host)
{
    return host & 0x1fb;
}

const HChar *processor_unpinned(void)
{
    return options.levers & (LEVER_CPU | LEVER_THREADS)
               ? "on arm64 the levers pin neither the size of a cache line nor the retries of an "
                 "exclusive store"
               : NULL;
}

HChar *processor_describe(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    return format_string("arm64 features=%x line=%u", host.hwcaps,
                         1U << host.arm64_dMinLine_lg2_szB);
}

/* A Neoverse N1, with the features of processor_hwcap. */
void processor_write_info(Int fd, UInt cpu)
{
    write_format(fd,
                 "processor\t: %u\nBogoMIPS\t: 2000.00\n"
                 "Features\t: fp asimd aes pmull sha1 sha2 crc32 atomics\n"
                 "CPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x3\n"
                 "CPU part\t: 0xd0c\nCPU revision\t: 1\n\n",
                 cpu);
}
