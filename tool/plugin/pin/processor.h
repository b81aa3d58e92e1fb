/* The processor as the program sees it: what the instructions that the levers pin return. An engine
 * intercepts those instructions and takes the values from here, and that of the cycle counter from
 * clock_read_counter. One of processor_*.c implements it. */
#ifndef IRGRIND_PLUGIN_PIN_PROCESSOR_H
#define IRGRIND_PLUGIN_PIN_PROCESSOR_H

#include "util/common.h"

/* The value of AT_HWCAP under the cpu lever, given the host's. */
UWord processor_hwcap(UWord host);

/* What the levers in force cannot pin on this processor, or NULL. */
const HChar *processor_unpinned(void);

/* The processor's features, in a new string; release it with VG_(free). */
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
#endif

#endif
