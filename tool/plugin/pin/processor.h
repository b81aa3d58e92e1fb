/* The processor as the program sees it: what the instructions that the levers pin return. An engine
 * intercepts those instructions and takes the values from here, and that of the cycle counter from
 * clock_read_counter. One of processor_*.c implements it. */
#ifndef IRGRIND_PLUGIN_PIN_PROCESSOR_H
#define IRGRIND_PLUGIN_PIN_PROCESSOR_H

#include "util/common.h"

/* Call once the levers are known. It warns of what they cannot pin. */
void processor_start(void);

/* The value of AT_HWCAP for the program, given Valgrind's. Call before processor_describe. */
UWord processor_hwcap(UWord host);

/* The features that the program can see, in a new string; release it with VG_(free). */
HChar *processor_describe(void);

/* Under the cpu lever: writes one CPU's paragraph of /proc/cpuinfo. */
void processor_write_info(Int fd, UInt cpu);

#if defined(VGA_amd64)
/* Under the cpu lever: changes what Valgrind's CPUID returned for `leaf`. */
void processor_pin_cpuid(UInt leaf, ULong *rbx, ULong *rcx);

/* Under the entropy lever: the next 32 bits of RDRAND or RDSEED, which never fail. */
UInt processor_random(void);

/* Under the clock lever: the CPU number that RDTSCP gives the running thread. */
UInt processor_number(void);
#else
/* Under the clock lever: CNTFRQ_EL0, the cycle counter's ticks per second. */
ULong processor_counter_frequency(void);

/* Under the cpu lever: DCZID_EL0, MIDR_EL1 and ID_AA64ISAR0_EL1. The other ID registers are 0. */
ULong processor_zeroing_block(void);
ULong processor_model(void);
ULong processor_instruction_sets(void);
#endif

#endif
