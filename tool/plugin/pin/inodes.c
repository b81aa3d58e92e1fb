#include "pin/inodes.h"

#include "pin/file_calls.h"
#include "pin/unpinned.h"
#include "util/pairmap.h"

#include <pub_tool_libcfile.h>

enum {
    FIRST_NUMBER = 1000000, /* so that all have as many digits */
    USUAL_DEVICE = 0x801,
    BLOCK_SIZE = 4096,
    SECTOR_SIZE = 512,
};

typedef struct {
    ULong number;
    Bool is_removed;
} File;

/* NULL if no process has come across it. */
static const File *find(FileId id)
{
    static PairMap files;
    static SizeT replayed;
    static ULong next_number = FIRST_NUMBER;
    SizeT count;
    const SharedRecord *const log = shared_state_log(RECORD_INODE, &count);
    for (; replayed < count; replayed++) {
        const SharedRecord record = log[replayed];
        File *file = pairmap_find(&files, (const void *)record.file.device, record.file.inode);
        if (!file) {
            *(file = NEW(File)) = (File){.is_removed = True};
            pairmap_add(&files, (const void *)record.file.device, record.file.inode, file);
        }
        if (file->is_removed && !record.is_removal)
            file->number = next_number++;
        file->is_removed = record.is_removal;
    }
    return pairmap_find(&files, (const void *)id.device, id.inode);
}

/* A file that was removed may still be open. One with a name is another in its place. */
static ULong number_of(FileId id, Bool has_name)
{
    const File *file = find(id);
    if (file && !(file->is_removed && has_name))
        return file->number;
    publish_record((SharedRecord){RECORD_INODE, .file = id});
    file = find(id);
    return file ? file->number : id.inode;
}

/* Whether these are on one file system varies between machines, and programs compare devices before
 * inodes. Others stay apart, for `find -xdev`. */
void inodes_start(void)
{
    static const HChar *const paths[USUAL_DEVICES] = {
        "/", "/usr", "/tmp", ".", "/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"};
    struct vg_stat status;
    for (UInt i = 0; i < USUAL_DEVICES; i++)
        if (file_exists(paths[i], &status) &&
            (VKI_S_ISDIR(status.mode) || VKI_S_ISREG(status.mode)))
            shared_values->usual_devices[i] = status.dev;
}

static ULong number_of_device(ULong device)
{
    for (UInt i = 0; i < USUAL_DEVICES; i++)
        if (device == shared_values->usual_devices[i])
            return USUAL_DEVICE;
    return number_of((FileId){device, .inode = 0}, True);
}

/* A single link tells programs that a folder's subfolders are not counted. A file with holes keeps
 * its real blocks, by which programs know to skip them. */
static FileStorage pin_storage(UInt mode, FileStorage real)
{
    FileStorage shown = real;
    shown.id = (FileId){number_of_device(real.id.device), number_of(real.id, real.links > 0)};
    shown.block_size = VKI_S_ISDIR(mode) || VKI_S_ISREG(mode) ? BLOCK_SIZE : real.block_size;
    if (VKI_S_ISDIR(mode)) {
        shown.size = BLOCK_SIZE;
        shown.links = MIN(real.links, 1);
    }
    if (VKI_S_ISDIR(mode) || (VKI_S_ISREG(mode) && real.sectors * SECTOR_SIZE >= real.size))
        shown.sectors = VG_ROUNDUP(shown.size, BLOCK_SIZE) / SECTOR_SIZE;
    return shown;
}

/* Both forms of an entry begin alike. */
static void number_entries(Int fd, Addr entries, SizeT size)
{
    struct vg_stat folder = {0};
    VG_(fstat)(fd, &folder);
    for (SizeT at = 0; at < size;) {
        struct vki_dirent64 *const entry = (struct vki_dirent64 *)(entries + at);
        entry->d_ino = number_of((FileId){folder.dev, entry->d_ino}, True);
        at += entry->d_reclen;
    }
}

void inodes_before_call(SyscallState *call)
{
    const FileName name = file_call_removed_name(&call->requested);
    struct vki_stat status = {0};
    if (name.path &&
        SYSCALL(newfstatat, name.folder, name.path, (Addr)&status, AT_SYMLINK_NOFOLLOW) == 0 &&
        (status.st_nlink == 1 || VKI_S_ISDIR(status.st_mode)))
        call->removes = (FileId){status.st_dev, status.st_ino};
}

/* Renaming a file to itself, or exchanging two, removes none. */
static Bool is_gone(const SyscallState *call)
{
    enum { RENAME_EXCHANGE = 2 };
    const Syscall *const requested = &call->requested;
    const FileName name = file_call_removed_name(requested);
    struct vki_stat status = {0};
    SYSCALL(newfstatat, name.folder, name.path, (Addr)&status, AT_SYMLINK_NOFOLLOW);
    return status.st_ino != call->removes.inode &&
           !(requested->number == __NR_renameat2 && (requested->args[4] & RENAME_EXCHANGE));
}

void inodes_after_call(const SyscallState *call, Word result)
{
    const Syscall *const requested = &call->requested;
    const FileStatus status = file_call_status(requested);
    if (status.mode)
        file_call_set_storage(requested, pin_storage(status.mode, status.storage));
    else if (requested->number == __NR_getdents64 || requested->number == NR_GETDENTS)
        number_entries((Int)requested->args[0], requested->args[1], result);
    else if (call->removes.inode && find(call->removes) && is_gone(call))
        publish_record((SharedRecord){RECORD_INODE, .is_removal = True, .file = call->removes});
}
