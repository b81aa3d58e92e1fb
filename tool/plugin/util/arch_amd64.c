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

Bool arch_is_call(Addr instruction)
{
    (void)instruction;
    return True;
}

/* A string instruction ends with its opcode, and a jump to itself with a small negative number. */
Bool arch_repeats(Addr end)
{
    return (*(const UChar *)(end - 1) & 0xf0) == 0xa0;
}

Addr arch_address_loaded(Span code, Addr at)
{
    enum { LEA = 0x8d, REGISTER_BITS = 0x38, FROM_RIP = 0x05, LENGTH = 6 };
    const UChar *const bytes = (const UChar *)at;
    if (code.end - at < LENGTH || bytes[0] != LEA || (bytes[1] & ~REGISTER_BITS) != FROM_RIP)
        return 0;
    return at + LENGTH + *(const Int *)(bytes + 2);
}

BlockWrite arch_block_write(Addr start, Addr end)
{
    enum { MOVS = 0xa4, STOS = 0xaa, IS_WIDE = 1, OPERAND_SIZE = 0x66, REP = 0xf3, REX_W = 0x48 };
    const UChar *const opcode = (const UChar *)end - 1;
    if ((*opcode & ~IS_WIDE) != MOVS && (*opcode & ~IS_WIDE) != STOS)
        return (BlockWrite){0};
    UInt width = 4;
    Bool repeats = False;
    for (const UChar *prefix = (const UChar *)start; prefix < opcode; prefix++) {
        if (*prefix == REP)
            repeats = True;
        else if (*prefix == OPERAND_SIZE)
            width = 2;
        else if ((*prefix & 0xf8) == REX_W && prefix + 1 == opcode)
            width = 8;
        else
            return (BlockWrite){0};
    }
    return (BlockWrite){!repeats ? 0 : *opcode & IS_WIDE ? width : 1, (*opcode & ~IS_WIDE) == MOVS};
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
