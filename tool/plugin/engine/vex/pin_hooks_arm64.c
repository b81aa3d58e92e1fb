#include "engine/vex/pin_hooks.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/processor.h"

static ULong zero(void)
{
    return 0;
}

/* Valgrind 3.19 has helpers for the first two registers only. */
void *pin_hook_for(const IRCallee *helper)
{
    static const HChar prefix[] = "arm64g_dirtyhelper_MRS_";
    static const struct {
        const HChar *start_of_name;
        UInt lever;
        ULong (*read)(void);
    } registers[] = {
        {"CNTVCT_EL0", LEVER_CLOCK, clock_read_counter},
        {"CNTFRQ_EL0", LEVER_CLOCK, processor_counter_frequency},
        {"DCZID_EL0", LEVER_CPU, processor_zeroing_block},
        {"MIDR_EL1", LEVER_CPU, processor_model},
        {"ID_AA64ISAR0_EL1", LEVER_CPU, processor_instruction_sets},
        {"ID_AA64", LEVER_CPU, zero},
    };
    if (!starts_with(helper->name, prefix))
        return NULL;
    for (UInt i = 0; i < COUNT_OF(registers); i++)
        if (starts_with(helper->name + sizeof prefix - 1, registers[i].start_of_name))
            return options.levers & registers[i].lever ? registers[i].read : NULL;
    return NULL;
}
