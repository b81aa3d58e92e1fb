/* Each processor's conventions for calls and system calls. One of arch_*.c implements it. */
#ifndef IRGRIND_PLUGIN_UTIL_ARCH_H
#define IRGRIND_PLUGIN_UTIL_ARCH_H

#include "util/common.h"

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
#define ARCH_INSTRUCTION_ALIGNMENT 1
#define ARCH_WRAP_UNLESS(function, flag) \
    ARCH_WRAPPER(function, "cmpb $0, " flag "(%rip); je __real_" function "; ret")
#else
#define ARCH_CALL_PUSHES 0
#define ARCH_INSTRUCTION_ALIGNMENT 4
#define ARCH_WRAP_UNLESS(function, flag)                                           \
    ARCH_WRAPPER(function, "adrp x16, " flag "; ldrb w16, [x16, :lo12:" flag "]; " \
                           "cbnz w16, 1f; b __real_" function "; 1: ret")
#endif

/* Whether the instruction from `start` up to `end` is of a kind that can go elsewhere than to the
 * next. Only where there are two engines: VEX drops a jump that it can prove to go straight on. */
Bool arch_may_jump(Addr start, Addr end);

/* Whether the instruction before `end`, which may be its own successor, is so because it
 * repeats, as with a `rep` prefix, and not because it jumps. */
Bool arch_repeats(Addr end);

/* Whether an instruction that VEX takes for a call is one. On arm64 it takes B for one too. */
Bool arch_is_call(Addr instruction);

/* The address that an instruction at `at` in `code` would compute from its own, or 0. `at` may be
 * any byte, so the answer may be chance. */
Addr arch_address_loaded(Span code, Addr at);

/* An instruction that copies or fills memory by repeating. */
typedef struct {
    UInt width; /* of an element, in bytes; 0 for any other instruction */
    Bool is_copy;
} BlockWrite;

/* Describes the instruction from `start` up to `end`. */
BlockWrite arch_block_write(Addr start, Addr end);

#define SYSCALL_ARGUMENTS 6

/* So many of a function's arguments are in the same registers as a system call's. */
#define ARCH_KEPT_ARGUMENTS 3

typedef struct {
    UWord number;
    UWord args[SYSCALL_ARGUMENTS];
} Syscall;

/* Makes a system call of our own, unseen by the core. Returns its result or minus the errno. */
Word arch_syscall(Syscall call);

#define SYSCALL(name, ...) arch_syscall((Syscall){__NR_##name, {__VA_ARGS__}})

/* What one of the kernel's clocks shows, in nanoseconds. */
static inline ULong clock_real(Int id)
{
    struct vki_timespec now = {0};
    SYSCALL(clock_gettime, id, (Addr)&now);
    return (ULong)now.tv_sec * 1000000000 + now.tv_nsec;
}

typedef struct {
    /* Registers, as offsets in a thread's guest state. The first three are a system call's. */
    PtrdiffT number, arguments[SYSCALL_ARGUMENTS], result, ip, sp;
    PtrdiffT goroutine;    /* where Go keeps the one that is running */
    PtrdiffT reservation;  /* the size of an exclusive load that awaits its store; 0 if none can */
    Int syscall_length;    /* of the instruction, in bytes */
    UInt clone_child_tid;  /* which argument of clone the kernel clears when the new thread ends */
    UInt library_platform; /* how the loader's cache marks the libraries for this processor */
} ArchAbi;

extern const ArchAbi arch_abi;

#endif
