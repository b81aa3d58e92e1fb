/* The cpu lever shows a Neoverse N1, less what Valgrind 3.19 hides of it. */
#include "pin/processor.h"

#include "options/options.h"
#include "pin/clock.h"
#include "util/notes.h"
#include "util/private_core.h"

#include <pub_tool_machine.h>

enum { IMPLEMENTER = 0x41, VARIANT = 3, PART = 0xd0c, REVISION = 1, CACHE_LINE_LOG2 = 6 };

/* What every server core since that one has. */
static const struct {
    const HChar *name;
    UWord hwcap;
    ULong instruction_sets; /* what it adds to ID_AA64ISAR0_EL1 */
} features[] = {
    {"fp", 1 << 0, 0},          {"asimd", 1 << 1, 0},         {"aes", 1 << 3, 1 << 4},
    {"pmull", 1 << 4, 1 << 4},  {"sha1", 1 << 5, 1 << 8},     {"sha2", 1 << 6, 1 << 12},
    {"crc32", 1 << 7, 1 << 16}, {"atomics", 1 << 8, 2 << 20},
};

static UWord hwcap;

void processor_start(void)
{
    if (!(options.levers & LEVER_CPU))
        return;
    if (core_can_change_processor())
        core_cache_line_log2 = CACHE_LINE_LOG2;
    else
        note_reason("this build pins neither the size of a cache line nor the retries of an "
                    "exclusive store: it cannot change Valgrind's translator",
                    True);
}

UWord processor_hwcap(UWord host)
{
    UWord pinned = 0;
    for (UInt i = 0; i < COUNT_OF(features); i++)
        pinned |= features[i].hwcap;
    hwcap = options.levers & LEVER_CPU ? host & pinned : host;
    return hwcap;
}

ULong processor_counter_frequency(void)
{
    return SECOND;
}

/* DC ZVA is prohibited, since the block that it clears is the host's. */
ULong processor_zeroing_block(void)
{
    return 1 << 4;
}

ULong processor_model(void)
{
    return IMPLEMENTER << 24 | VARIANT << 20 | 0xf << 16 | PART << 4 | REVISION;
}

ULong processor_instruction_sets(void)
{
    ULong sets = 0;
    for (UInt i = 0; i < COUNT_OF(features); i++)
        sets += hwcap & features[i].hwcap ? features[i].instruction_sets : 0;
    return sets;
}

enum { NAMES_SIZE = 80 };

/* Each with a space before it. Those that the lever would hide come last, as their bits. */
static void name_features(HChar names[NAMES_SIZE])
{
    UWord others = hwcap;
    *names = '\0';
    for (UInt i = 0; i < COUNT_OF(features); i++) {
        if (hwcap & features[i].hwcap)
            names += VG_(sprintf)(names, " %s", features[i].name);
        others &= ~features[i].hwcap;
    }
    if (others)
        VG_(sprintf)(names, " 0x%lx", others);
}

HChar *processor_describe(void)
{
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    HChar names[NAMES_SIZE];
    name_features(names);
    const UInt line = core_cache_line_log2 ? core_cache_line_log2 : host.arm64_dMinLine_lg2_szB;
    return format_string("arm64%s line=%u page=%lu", names, 1U << line, VKI_PAGE_SIZE);
}

void processor_write_info(Int fd, UInt cpu)
{
    HChar names[NAMES_SIZE];
    name_features(names);
    write_format(
        fd,
        "processor\t: %u\nBogoMIPS\t: 2000.00\nFeatures\t:%s\nCPU implementer\t: 0x%x\n"
        "CPU architecture: 8\nCPU variant\t: 0x%x\nCPU part\t: 0x%x\nCPU revision\t: %d\n\n",
        cpu, names, (UInt)IMPLEMENTER, (UInt)VARIANT, (UInt)PART, REVISION);
}
