#include "pin/mappings.h"

#include "pin/entropy.h"
#include "pin/unpinned.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_machine.h>
#include <pub_tool_rangemap.h>

/* The core does not record MAP_SHARED. NULL until something is shared. */
static RangeMap *shared;

static Bool was_mapped_shared(Addr address)
{
    UWord first, last, value = False;
    if (shared)
        VG_(lookupRangeMap)(&first, &last, &value, shared, address);
    return value != False;
}

static void record(Addr start, SizeT size, Bool is_shared)
{
    if (!shared && is_shared)
        shared = VG_(newRangeMap)(VG_(malloc), "irgrind.shared", VG_(free), False);
    if (shared && size > 0)
        VG_(bindRangeMap)(shared, start, start + VG_PGROUNDUP(size) - 1, is_shared);
}

void mappings_after_call(const Syscall *call, Word result)
{
    if (call->number == __NR_mmap)
        record(result, call->args[1], (call->args[3] & VKI_MAP_SHARED) != 0);
    else if (call->number == __NR_mremap)
        record(result, call->args[2], was_mapped_shared(call->args[0]));
}

Bool mappings_is_shared(Addr address)
{
    const NSegment *const segment = VG_(am_find_nsegment)(address);
    return (segment && segment->kind == SkShmC) || was_mapped_shared(address);
}

void mappings_before_fork(void)
{
    for (UInt i = 0; shared && i < VG_(sizeRangeMap)(shared); i++) {
        UWord first, last, is_shared;
        VG_(indexRangeMap)(&first, &last, &is_shared, shared, (Word)i);
        if (is_shared && VG_(am_is_valid_for_client)(first, 1, VKI_PROT_WRITE))
            note_unpinned("a child shared memory with its parent, where they may race");
    }
}

/* Seven digits, and the same for all the mappings of a file. */
static ULong inode_for(const HChar *path)
{
    return 1000000 + entropy_hash(0, VG_(basename)(path)) % 9000000;
}

static void write_segment(Int fd, const NSegment *segment, const HChar *path)
{
    const Addr stack = VG_(thread_get_stack_max)(1);
    const HChar *const name = path                                               ? path
                              : segment->start <= stack && stack <= segment->end ? "[stack]"
                                                                                 : "";
    write_format(fd, "%08lx-%08lx %c%c%c%c %08llx 00:0%d %llu %s\n", segment->start,
                 segment->end + 1, segment->hasR ? 'r' : '-', segment->hasW ? 'w' : '-',
                 segment->hasX ? 'x' : '-', mappings_is_shared(segment->start) ? 's' : 'p',
                 path ? (ULong)segment->offset : 0, path != NULL, path ? inode_for(path) : 0, name);
}

void mappings_write(Int fd)
{
    /* The core gives the program one page of the plugin's own file, which is left out. */
    const NSegment plugin = *VG_(am_find_nsegment)((Addr)mappings_write);
    Int count;
    Addr *const starts = VG_(get_segment_starts)(SkAnonC | SkFileC | SkShmC, &count);
    for (Int i = 0; i < count; i++) {
        const NSegment segment = *VG_(am_find_nsegment)(starts[i]);
        if (segment.kind != SkFileC)
            write_segment(fd, &segment, NULL);
        else if (segment.dev != plugin.dev || segment.ino != plugin.ino)
            write_segment(fd, &segment, VG_(am_get_filename)(&segment));
    }
    VG_(free)(starts);
}
