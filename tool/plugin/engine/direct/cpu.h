/* The real processor while it runs the program, and the passage between the program and C.
 *
 * The program has every general and AVX register, the flags and FS. The engine has MMX, which is
 * why x87 and MMX code goes to VEX, and GS, which is the thread's counter base. Whatever else it
 * needs, it spills to `cpu` first. Only one thread runs at a time, and none waits inside the cache,
 * so one `cpu` serves them all.
 *
 * The engine leaves no trace in the program's memory. It never writes below the stack pointer,
 * bar the slot that a call or a return is using, and puts the program's value back there. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_CPU_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_CPU_H

#include "count/engine_interface.h"
#include "engine/direct/assembler.h"

#include <libvex_guest_amd64.h>

/* The thread's clock. */
#define CLOCK VECTOR(0)
/* During a call or a return, what belongs in its slot of the stack. */
#define STACK_SLOT VECTOR(1)
#define SCRATCH VECTOR(2)
/* The other five hold the numbers from 1, as MMX takes no immediates. */
enum { SMALL_NUMBERS = 5 };
#define SMALL_NUMBER(value) VECTOR(2 + (value))

/* Why generated code has called C. */
typedef enum {
    REASON_LINK,          /* `operand` is a Link */
    REASON_INDIRECT_JUMP, /* these three have found no entry for `target` */
    REASON_INDIRECT_CALL,
    REASON_RETURN,
    REASON_HELPER, /* plus an ActionKind: `operand` is the action's, and `target` its destination */
} Reason;

typedef struct {
    ULong spills[16]; /* by register */
    Addr target;      /* of the transfer under way */
    UWord operand;
    const UChar *resume; /* where a routine goes when it is done */
    UInt reason;
    ULong last_clock; /* that is before the thread's deadline */
    ULong mxcsr;      /* as VEX would show it */
    ULong flags;      /* the program's, while C runs */
    Addr host_sp;
    VexGuestAMD64State *guest; /* holds the program's other registers while C runs */
} __attribute__((aligned(64))) Cpu;

extern Cpu cpu;

/* Answers cpu.reason. Returns where to go on, or NULL to end cpu_run. */
typedef const UChar *Service(void);

/* Writes the routines behind this header. Call once, first. */
void cpu_start(Service *serve);

/* Call in each new thread, and after a fork. */
void cpu_note_thread(ThreadId tid);

/* Runs the thread from `code` until the service ends it. The caller then sets guest_RIP. */
void cpu_run(VexGuestAMD64State *guest, const UChar *code);

/* The running thread's state, as the VEX engine keeps it. Changes take effect when C returns. */
static inline EngineState *cpu_engine_state(void)
{
    return (EngineState *)(cpu.guest + 1);
}

/* Puts the processor's flags in the running thread's guest state. */
void cpu_store_flags(ULong flags);

/* Writes code that stores all registers and calls the service for `reason`. */
void cpu_emit_service(Reason reason);

/* Writes a store of a general register to its place in `cpu`. */
static inline void spill(Operand reg)
{
    mov(VARIABLE(cpu.spills[reg.base]), reg);
}

/* Writes the load that undoes `spill`. */
static inline void unspill(Operand reg)
{
    mov(reg, VARIABLE(cpu.spills[reg.base]));
}

/* Writes code that spills RAX, and holds the arithmetic flags in it. */
void hold_flags(void);

/* Writes code that undoes hold_flags. */
void release_flags(void);

/* Writes code that sets the direction flag, which C must have clear, if `flags` has it. It
 * overwrites the arithmetic flags. */
void restore_direction(Operand flags);

#endif
