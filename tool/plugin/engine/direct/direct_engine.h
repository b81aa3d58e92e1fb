/* The direct engine copies the program's instructions into a cache of its own, adds the plan's
 * actions, and runs them on the real registers. Valgrind's core keeps the loader, system calls,
 * signals and threads, and VEX keeps the instructions that util/decode_amd64.c does not list.
 *
 * The core knows only VEX's translations. Where the direct engine takes an address, the translation
 * is one call, which runs the thread until it comes to an instruction that VEX must have, or the
 * core is due to have control. The two engines share the counters, the call stack and the thread's
 * EngineState, so a thread may pass between them at any instruction.
 *
 * It exists on x86-64, if the core has the private symbols that it needs. Elsewhere absent.c stands
 * in, and takes nothing. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_DIRECT_ENGINE_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_DIRECT_ENGINE_H

#include "count/threads.h"

#include <pub_tool_tooliface.h>

/* Starts the engine, unless the options or the processor rule it out. Call once they are final. */
void direct_start(void);

/* Call once no thread will run again, ahead of the last dump, which needs the memory. */
void direct_finish(void);

/* Whether the code at `address` is to run on the direct engine. */
Bool direct_takes(Addr address);

/* Ends `out` with a call of the engine, for an address that it takes. */
void direct_emit_entry(IRSB *out, Addr address, const VexGuestLayout *layout);

/* Call in each thread before its first instruction. */
void direct_start_thread(ThreadId tid);

/* Call when the program unmaps or replaces memory, or can no longer read and run it. */
void direct_note_unmapping(Addr start, SizeT size);

/* Call when it makes memory writable. */
void direct_note_writable(Addr start, SizeT size);

/* Call when the thread has left generated code, or is about to get a signal. */
void direct_correct_counts(Thread *thread);

#endif
