#include "util/client.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_machine.h>
#include <pub_tool_seqmatch.h>

static Bool can_access(Addr address, SizeT size, UInt protection)
{
    return address + size >= address && VG_(am_is_valid_for_client)(address, size, protection);
}

Bool client_can_read(Addr address, SizeT size)
{
    return can_access(address, size, VKI_PROT_READ);
}

const HChar *client_string(Addr address)
{
    for (Addr at = address;; at++) {
        if ((at == address || VG_IS_PAGE_ALIGNED(at)) && !client_can_read(at, 1))
            return NULL;
        if (*(const HChar *)at == '\0')
            return (const HChar *)address;
    }
}

const HChar *client_file_at(Addr address)
{
    const NSegment *const segment = VG_(am_find_nsegment)(address);
    return segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
}

/* It was ld-2.31.so and the like until it became ld-linux-x86-64.so.2. */
Bool client_is_in_loader(Addr address)
{
    const HChar *const path = client_file_at(address);
    return path && VG_(string_match)("ld-*.so*", VG_(basename)(path));
}

Bool copy_to_client(Addr to, const void *from, SizeT size)
{
    const Bool can = can_access(to, size, VKI_PROT_WRITE);
    if (can)
        VG_(memcpy)((void *)to, from, size);
    return can;
}

Bool copy_from_client(void *to, Addr from, SizeT size)
{
    const Bool can = client_can_read(from, size);
    if (can)
        VG_(memcpy)(to, (const void *)from, size);
    return can;
}

UWord client_get_register(ThreadId tid, PtrdiffT offset)
{
    UWord value;
    VG_(get_shadow_regs_area)(tid, (UChar *)&value, 0, offset, sizeof value);
    return value;
}

void client_set_register(ThreadId tid, PtrdiffT offset, UWord value)
{
    VG_(set_shadow_regs_area)(tid, 0, offset, sizeof value, (const UChar *)&value);
}

Syscall client_get_syscall(ThreadId tid)
{
    Syscall call = {.number = client_get_register(tid, arch_abi.number)};
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        call.args[i] = client_get_register(tid, arch_abi.arguments[i]);
    return call;
}

void client_set_syscall(ThreadId tid, const Syscall *call)
{
    client_set_register(tid, arch_abi.number, call->number);
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        client_set_register(tid, arch_abi.arguments[i], call->args[i]);
}

void client_step_syscall(ThreadId tid, Int direction)
{
    client_set_register(tid, arch_abi.ip, VG_(get_IP)(tid) + direction * arch_abi.syscall_length);
}
