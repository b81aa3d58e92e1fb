/* Entries are ordered by a hash of their names, which is also their position. The descriptor's own
 * offset holds the position, so dup, fork and seekdir work, and an entry that comes or goes during
 * a listing does not move the others. */
#include "pin/listings.h"

#include "pin/descriptors.h"
#include "pin/entropy.h"
#include "pin/unpinned.h"

#include <pub_tool_libcfile.h>

/* Few names collide, and file systems allow such an offset. */
#define POSITIONS (1LL << 40)

typedef struct vki_dirent64 Entry; /* cut off after its name; `d_off` is the next position */

/* A folder as it was when a descriptor last read it from the start. */
typedef struct {
    Int fd;
    ULong device, inode;
    ARRAY(Entry *) entries;
} Listing;

static ARRAY(Listing) listings;

static Long position_of(const HChar *name)
{
    enum { OF_DOT, OF_DOT_DOT, OF_OTHERS };
    return VG_STREQ(name, ".")    ? OF_DOT
           : VG_STREQ(name, "..") ? OF_DOT_DOT
                                  : OF_OTHERS + (Long)(entropy_hash(0, name) % POSITIONS);
}

static Int by_position(const void *left, const void *right)
{
    const Entry *const a = *(Entry *const *)left, *const b = *(Entry *const *)right;
    return a->d_off != b->d_off ? COMPARE(a->d_off, b->d_off) : VG_(strcmp)(a->d_name, b->d_name);
}

/* Some file systems leave the type out. */
static UChar look_up_type(Int folder, const HChar *name)
{
    enum { TYPE_SHIFT = 12 };
    struct vki_stat status = {0};
    SYSCALL(newfstatat, folder, (Addr)name, (Addr)&status, AT_SYMLINK_NOFOLLOW);
    return status.st_mode >> TYPE_SHIFT;
}

static Entry *copy_entry(Int folder, const Entry *real)
{
    const SizeT size = VG_ROUNDUP(offsetof(Entry, d_name) + VG_(strlen)(real->d_name) + 1, 8);
    Entry *const entry = VG_(calloc)("irgrind.listing", size, 1);
    entry->d_ino = real->d_ino;
    entry->d_off = position_of(real->d_name) + 1;
    entry->d_reclen = size;
    entry->d_type = real->d_type ? real->d_type : look_up_type(folder, real->d_name);
    VG_(strcpy)(entry->d_name, real->d_name);
    return entry;
}

/* Returns 0, or minus the errno. */
static Word read_entries(Listing *listing)
{
    static ULong buffer[4096];
    Word size;
    VG_(lseek)(listing->fd, 0, VKI_SEEK_SET);
    while ((size = SYSCALL(getdents64, listing->fd, (Addr)buffer, sizeof buffer)) > 0) {
        for (Word at = 0; at < size;) {
            const Entry *const real = (const Entry *)((const HChar *)buffer + at);
            ARRAY_PUSH(&listing->entries, copy_entry(listing->fd, real));
            at += real->d_reclen;
        }
    }
    ARRAY_SORT(&listing->entries, by_position);
    Entry **const entries = listing->entries.items;
    for (SizeT i = 1; i < listing->entries.count; i++)
        entries[i]->d_off = MAX(entries[i]->d_off, entries[i - 1]->d_off + 1);
    return size;
}

static Listing *find(Int fd)
{
    for (SizeT i = 0; i < listings.count; i++)
        if (listings.items[i].fd == fd)
            return &listings.items[i];
    return NULL;
}

static void forget(Int fd)
{
    Listing *const listing = find(fd);
    if (!listing)
        return;
    for (SizeT i = 0; i < listing->entries.count; i++)
        VG_(free)(listing->entries.items[i]);
    VG_(free)(listing->entries.items);
    *listing = listings.items[--listings.count];
}

/* Copies entries from `*position` on, and moves that past them. Returns as getdents64 does. */
static Word copy_out(const Listing *listing, Long *position, Addr buffer, UInt size)
{
    UInt used = 0;
    for (SizeT i = 0; i < listing->entries.count; i++) {
        const Entry *const entry = listing->entries.items[i];
        if (entry->d_off <= *position)
            continue;
        if (entry->d_reclen > size - used)
            return used ? (Word)used : -EINVAL;
        if (!copy_to_client(buffer + used, entry, entry->d_reclen))
            return used ? (Word)used : -EFAULT;
        used += entry->d_reclen;
        *position = entry->d_off;
    }
    return used;
}

static Word list(Int fd, Addr buffer, UInt size)
{
    Long position = VG_(lseek)(fd, 0, VKI_SEEK_CUR);
    struct vg_stat folder = {0};
    VG_(fstat)(fd, &folder);
    Listing *listing = find(fd);
    Word result = 0;
    if (!position || !listing || listing->device != folder.dev || listing->inode != folder.ino) {
        forget(fd);
        ARRAY_PUSH(&listings, (Listing){.fd = fd, .device = folder.dev, .inode = folder.ino});
        listing = find(fd);
        result = read_entries(listing);
    }
    if (result == 0)
        result = copy_out(listing, &position, buffer, size);
    else
        forget(fd);
    VG_(lseek)(fd, position, VKI_SEEK_SET);
    return result;
}

static Bool can_hold_positions(Int fd)
{
    const Long position = VG_(lseek)(fd, 0, VKI_SEEK_CUR);
    const Bool can = VG_(lseek)(fd, POSITIONS, VKI_SEEK_SET) == POSITIONS;
    VG_(lseek)(fd, position, VKI_SEEK_SET);
    return can;
}

static Bool lists_folder(const Syscall *call)
{
    return (call->number == __NR_getdents64 || call->number == NR_GETDENTS) &&
           descriptor_kind(call->args[0]) == DESCRIPTOR_FILE;
}

void listings_before_call(SyscallState *call)
{
    const Syscall *const requested = &call->requested;
    if (requested->number == __NR_getdents64 && lists_folder(requested) &&
        can_hold_positions((Int)requested->args[0]))
        call_override(call, 0);
}

Word listings_after_call(const SyscallState *call, Word result)
{
    const Syscall *const requested = &call->requested;
    if (requested->number == __NR_close)
        forget((Int)requested->args[0]);
    if (!lists_folder(requested))
        return result;
    if (call->overridden)
        return list((Int)requested->args[0], requested->args[1], (UInt)requested->args[2]);
    if (result > 0)
        note_unpinned("the program listed a folder in the file system's own order");
    return result;
}
