/* All that depends on the processor. One of arch_*.c implements it. */
#ifndef IRGRIND_PLUGIN_UTIL_ARCH_H
#define IRGRIND_PLUGIN_UTIL_ARCH_H

#include "util/common.h"

#include <libvex_ir.h>
#include <pub_tool_machine.h>
#include <pub_tool_vkiscnums.h>

/* ARCH_CALL_PUSHES is what a call puts on the stack: the return address, or nothing where a link
 * register takes it.
 *
 * ARCH_WRAP_UNLESS defines __wrap_FUNCTION, which returns at once if the Bool FLAG is set and else
 * jumps to the real one. A jump leaves the arguments alone, so their types need not be known. */
#define ARCH_WRAPPER(function, body)                                                    \
    __asm__(".pushsection .text\n.globl __wrap_" function "\n__wrap_" function ":" body \
            "\n.popsection")

#if defined(VGA_amd64)
#define ARCH_CALL_PUSHES 8
#define ARCH_WRAP_UNLESS(function, flag) \
    ARCH_WRAPPER(function, "cmpb $0, " flag "(%rip); je __real_" function "; ret")
#else
#define ARCH_CALL_PUSHES 0
#define ARCH_WRAP_UNLESS(function, flag)                                           \
    ARCH_WRAPPER(function, "adrp x16, " flag "; ldrb w16, [x16, :lo12:" flag "]; " \
                           "cbnz w16, 1f; b __real_" function "; 1: ret")
#endif

#define SYSCALL_ARGUMENTS 6

typedef struct {
    UWord number;
    UWord args[SYSCALL_ARGUMENTS];
} Syscall;

/* Makes a system call of our own, unseen by the core. Returns its result or minus the errno. */
Word arch_syscall(Syscall call);

#define SYSCALL(name, ...) arch_syscall((Syscall){__NR_##name, {__VA_ARGS__}})

/* The word at that offset of a thread's guest state. */
static inline UWord guest_register(ThreadId tid, PtrdiffT offset)
{
    UWord value;
    VG_(get_shadow_regs_area)(tid, (UChar *)&value, 0, offset, sizeof value);
    return value;
}

/* Changes it. */
static inline void set_guest_register(ThreadId tid, PtrdiffT offset, UWord value)
{
    VG_(set_shadow_regs_area)(tid, 0, offset, sizeof value, (const UChar *)&value);
}

/* The call that the thread, stopped at a system call instruction, is about to make. */
Syscall arch_get_syscall(ThreadId tid);

/* Loads the thread's registers for `call`. */
void arch_set_syscall(ThreadId tid, const Syscall *call);

/* Sets what the program takes for the result of its last system call. */
void arch_set_result(ThreadId tid, Word result);

/* Moves the thread back onto (-1) or past (+1) its system call instruction. */
void arch_step_syscall(ThreadId tid, Int direction);

/* Sets the thread's stack pointer. */
void arch_set_stack_pointer(ThreadId tid, Addr sp);

/* Where a clone call keeps the address that the kernel clears when the new thread ends. */
Addr arch_clone_child_tid(const Syscall *clone);

/* If VEX's `helper` implements an instruction that a lever in force pins, swaps in our own. */
void arch_pin_instruction(IRDirty *helper);

/* The value of AT_HWCAP under the cpu lever, given the host's. */
UWord arch_pin_hwcap(UWord host);

/* What the levers cannot pin on this processor, or NULL. */
const HChar *arch_unpinned(void);

/* The processor's features as the program sees them, in a string that is never freed. */
const HChar *arch_describe_cpu(void);

#endif
