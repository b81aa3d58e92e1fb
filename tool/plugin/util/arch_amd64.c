#include "util/arch.h"

#include "util/decode_amd64.h"

#include <libvex_guest_amd64.h>

#define REGISTER(name) offsetof(VexGuestAMD64State, guest_##name)

const ArchAbi arch_abi = {
    .number = REGISTER(RAX),
    .arguments = {REGISTER(RDI), REGISTER(RSI), REGISTER(RDX), REGISTER(R10), REGISTER(R8),
                  REGISTER(R9)},
    .result = REGISTER(RAX),
    .ip = REGISTER(RIP),
    .sp = REGISTER(RSP),
    .goroutine = REGISTER(R14),
    .syscall_length = 2,
    .clone_child_tid = 3,
    .library_platform = 0x303,
};

Bool arch_may_jump(Addr start, Addr end)
{
    return decode((const UChar *)start, end - start).kind >= KIND_REPEAT;
}

/* A string instruction ends with its opcode, and a jump to itself with a small negative number. */
Bool arch_repeats(Addr end)
{
    return (*(const UChar *)(end - 1) & 0xf0) == 0xa0;
}

Word arch_syscall(Syscall call)
{
    register UWord r10 __asm__("r10") = call.args[3];
    register UWord r8 __asm__("r8") = call.args[4];
    register UWord r9 __asm__("r9") = call.args[5];
    Word result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(call.number), "D"(call.args[0]), "S"(call.args[1]), "d"(call.args[2]),
                       "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}
