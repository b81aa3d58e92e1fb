#include "pin/bytecode.h"

#include "pin/call_traits.h"
#include "pin/descriptors.h"
#include "pin/entropy.h"

#include <pub_tool_libcfile.h>

/* A magic number, then the date, or since Python 3.7 flags and the date. */
typedef struct {
    UInt words[3];
} Header;

/* The same for module.py and for module.cpython-311.pyc. */
static ULong hash_module(const HChar *path)
{
    HChar *const name = format_string("%s", VG_(basename)(path));
    name[VG_(strcspn)(name, ".")] = '\0';
    const ULong hash = entropy_hash(0, name);
    VG_(free)(name);
    return hash;
}

void bytecode_note_date(Task *task, Long real, Long shown)
{
    const HChar *const path = call_path(&task->call.requested);
    if (path && ends_with(path, ".py"))
        task->source = (PythonSource){hash_module(path), (UInt)real, (UInt)shown};
}

/* Both ways, so that a stand-in which has reached the disk is never taken for the source's date.
 * False if neither date is there. */
static Bool swap_date(Header *header, PythonSource source)
{
    for (UInt *word = header->words + 1; word < header->words + COUNT_OF(header->words); word++) {
        if (*word == source.real || *word == source.shown) {
            *word = *word == source.real ? source.shown : source.real;
            return True;
        }
    }
    return False;
}

/* A new cache is written under a name that goes on after .pyc. */
static Bool is_start_of_cache(Int fd, Word moved, PythonSource source)
{
    if (descriptor_kind(fd) != DESCRIPTOR_FILE || VG_(lseek)(fd, 0, VKI_SEEK_CUR) != moved)
        return False;
    const HChar *const path = descriptor_path(fd);
    return VG_(strstr)(VG_(basename)(path), ".pyc") && hash_module(path) == source.module;
}

void bytecode_after_call(const Task *task, Word result)
{
    const Syscall *const call = &task->call.requested;
    Header header;
    if ((call->number != __NR_read && call->number != __NR_write) ||
        task->source.real == task->source.shown || result < (Word)sizeof header ||
        !copy_from_client(&header, call->args[1], sizeof header) ||
        !swap_date(&header, task->source) ||
        !is_start_of_cache((Int)call->args[0], result, task->source))
        return;
    if (call->number == __NR_read)
        copy_to_client(call->args[1], &header, sizeof header);
    else
        SYSCALL(pwrite64, call->args[0], (Addr)&header, sizeof header, 0);
}
