#include "util/arch.h"

#include <libvex_guest_arm64.h>

#define REGISTER(name) offsetof(VexGuestARM64State, guest_##name)

const ArchAbi arch_abi = {
    .number = REGISTER(X8),
    .arguments = {REGISTER(X0), REGISTER(X1), REGISTER(X2), REGISTER(X3), REGISTER(X4),
                  REGISTER(X5)},
    .result = REGISTER(X0),
    .ip = REGISTER(PC),
    .sp = REGISTER(XSP),
    .goroutine = REGISTER(X28),
    .reservation = REGISTER(LLSC_SIZE),
    .syscall_length = 4,
    .clone_child_tid = 4,
    .library_platform = 0xa03,
};

Bool arch_may_jump(Addr start, Addr end)
{
    (void)start, (void)end;
    return False;
}

Bool arch_repeats(Addr end)
{
    (void)end;
    return False;
}

/* The top bit is set in BL and in BLR. */
Bool arch_is_call(Addr instruction)
{
    return *(const UInt *)instruction >> 31;
}

/* An ADD to the page that the last ADRP before it has put in its source register. */
Addr arch_address_loaded(Span code, Addr at)
{
    const UInt *const add = (const UInt *)at;
    if (at % sizeof *add != 0 || (*add & 0xffc00000) != 0x91000000)
        return 0;
    for (const UInt *adrp = add - 1; (Addr)adrp >= code.start; adrp--) {
        if ((*adrp & 0x9f00001f) != (0x90000000 | (*add >> 5 & 31)))
            continue;
        const Long pages = (Long)((Int)(*adrp << 8) >> 13) * 4 + (*adrp >> 29 & 3);
        return (((Addr)adrp >> 12) + pages) * 4096 + (*add >> 10 & 0xfff);
    }
    return 0;
}

BlockWrite arch_block_write(Addr start, Addr end)
{
    (void)start, (void)end;
    return (BlockWrite){0};
}

Word arch_syscall(Syscall call)
{
    register UWord x8 __asm__("x8") = call.number;
    register UWord x0 __asm__("x0") = call.args[0];
    register UWord x1 __asm__("x1") = call.args[1];
    register UWord x2 __asm__("x2") = call.args[2];
    register UWord x3 __asm__("x3") = call.args[3];
    register UWord x4 __asm__("x4") = call.args[4];
    register UWord x5 __asm__("x5") = call.args[5];
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return (Word)x0;
}
