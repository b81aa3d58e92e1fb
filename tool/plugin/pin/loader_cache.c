/* The loader maps its cache once for start-up and once for each dlopen, and searches it without a
 * system call. So a name must be there before it is looked up. What a library needs is added when
 * the library is mapped, and the argument of dlopen is found on the stack. */
#include "pin/loader_cache.h"

#include "pin/call_traits.h"
#include "pin/descriptors.h"
#include "pin/entropy.h"
#include "pin/file_calls.h"
#include "pin/unpinned.h"
#include "symbols/elf_file.h"
#include "util/pairmap.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>

/* ---- The format. Offsets are from the Header. ---- */

#define MAGIC "glibc-ld.so.cache1.1"
#define OLD_MAGIC "ld.so-1.7.0"

typedef struct {
    HChar magic[sizeof MAGIC - 1];
    UInt count, strings_size, flags, extensions, unused[3];
} Header;

/* These follow the Header, sorted by name. */
typedef struct {
    UInt platform, name, path, unused;
    ULong hwcaps; /* not 0 in a build for newer processors, which comes before the plain one */
} Entry;

typedef struct {
    UInt tag, flags, offset, size;
} Section;

typedef struct {
    UInt magic, count;
    Section sections[];
} Extensions;

enum { TAG_HWCAPS = 1 }; /* a section with the offsets of the names of such builds */

/* ---- The machine's cache ---- */

static struct {
    HChar *file;
    const HChar *start; /* of the Header */
    SizeT size;         /* from there; a NUL follows */
} real;

/* NULL if they are not all in the file. */
static const void *real_bytes(ULong offset, ULong size)
{
    return offset <= real.size && size <= real.size - offset ? real.start + offset : NULL;
}

static const HChar *real_string(UInt offset)
{
    return real.start + MIN(offset, real.size);
}

/* Before glibc 2.32, a table in an older format came first. */
static SizeT old_table_size(const HChar *file)
{
    enum { HEADER_SIZE = 16, COUNT_AT = 12, ENTRY_SIZE = 12 };
    return starts_with(file, OLD_MAGIC)
               ? VG_ROUNDUP(HEADER_SIZE + ENTRY_SIZE * (SizeT) * (const UInt *)(file + COUNT_AT), 8)
               : 0;
}

static Bool read_real(Int fd)
{
    enum { MAX_SIZE = 64 << 20 };
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0 || status.size < (Long)sizeof(Header) ||
        status.size > MAX_SIZE)
        return False;
    real.file = VG_(realloc)("irgrind.loader", real.file, status.size + 1);
    real.file[status.size] = '\0';
    if (SYSCALL(pread64, fd, (Addr)real.file, status.size, 0) != status.size)
        return False;
    const SizeT skipped = MIN(old_table_size(real.file), (SizeT)status.size);
    real.start = real.file + skipped;
    real.size = status.size - skipped;
    const Header *const header = real_bytes(0, sizeof *header);
    return header && starts_with(real.start, MAGIC) &&
           real_bytes(sizeof *header, header->count * sizeof(Entry));
}

/* ---- The names that were asked for ---- */

static PairMap wanted; /* by their hashes */
static Bool is_stale;

static Bool is_wanted(const HChar *name)
{
    return pairmap_find(&wanted, NULL, entropy_hash(0, name)) != NULL;
}

static void want(const HChar *name)
{
    if (!is_wanted(name)) {
        pairmap_add(&wanted, NULL, entropy_hash(0, name), &wanted);
        is_stale = True;
    }
}

static void want_for_start_up(void)
{
    Int count;
    Addr *const starts = VG_(get_segment_starts)(SkFileC, &count);
    for (Int i = 0; i < count; i++)
        if (VG_(am_find_nsegment)(starts[i])->offset == 0 && client_file_at(starts[i]))
            elf_each_needed(client_file_at(starts[i]), want);
    VG_(free)(starts);

    const HChar *const preload = VG_(getenv)("LD_PRELOAD");
    HChar *const list = format_string("%s", preload ? preload : ""), *rest;
    for (HChar *name = VG_(strtok_r)(list, " :", &rest); name;
         name = VG_(strtok_r)(NULL, " :", &rest))
        want(name);
    VG_(free)(list);
}

/* Other words may point past the end of a mapped file, so the kernel does the reading. */
static void want_from_stack(ThreadId tid)
{
    enum { DEPTH = 4096 }; /* glibc 2.36 has the name within half of this */
    const Addr sp = VG_(get_SP)(tid);
    Addr word;
    for (Addr at = sp; at < sp + DEPTH && copy_from_client(&word, at, sizeof word);
         at += sizeof word) {
        HChar name[256] = "";
        const struct vki_iovec to = {name, sizeof name - 1}, from = {(void *)word, to.iov_len};
        if (client_can_read(word, 1) &&
            SYSCALL(process_vm_readv, VG_(getpid)(), (Addr)&to, 1, (Addr)&from, 1, 0) > 0 &&
            VG_(strstr)(name, ".so"))
            want(name);
    }
}

/* ---- The stand-in ---- */

/* One size, since what the loader maps next lies after it. */
enum { MAX_ENTRIES = 2048, STAND_IN_SIZE = 256 << 10 };

static struct {
    Int fd;         /* the real cache, from when the loader opens it until it maps it; else -1 */
    Addr mapped_at; /* or 0 */
} stand_in = {.fd = -1};

typedef struct {
    HChar *start;
    UInt used;
} Image;

static void note_lack_of_room(void)
{
    note_unpinned("the program asked for more libraries than the lever `loader` has room for");
}

/* Returns the offset. */
static UInt put(Image *image, const void *bytes, SizeT size)
{
    const UInt offset = image->used;
    if (size > STAND_IN_SIZE - offset) {
        note_lack_of_room();
        return 0;
    }
    VG_(memcpy)(image->start + offset, bytes, size);
    image->used += VG_ROUNDUP(size, sizeof(ULong));
    return offset;
}

static UInt put_string(Image *image, UInt real_offset)
{
    return put(image, real_string(real_offset), VG_(strlen)(real_string(real_offset)) + 1);
}

/* Returns the offset of Extensions that name the builds for newer processors, or 0. */
static UInt put_hwcaps(Image *image, UInt real_offset)
{
    const Extensions *const all = real_offset ? real_bytes(real_offset, sizeof *all) : NULL;
    if (!all || !real_bytes(real_offset + sizeof *all, all->count * sizeof(Section)))
        return 0;
    for (const Section *section = all->sections; section < all->sections + all->count; section++) {
        const UInt *const names = real_bytes(section->offset, section->size);
        const UInt table =
            section->tag == TAG_HWCAPS && names ? put(image, names, section->size) : 0;
        if (!table)
            continue;
        for (UInt i = 0; i < section->size / sizeof *names; i++)
            ((UInt *)(image->start + table))[i] = put_string(image, names[i]);
        const UInt offset = put(image, &(Extensions){all->magic, 1}, sizeof *all);
        put(image, &(Section){TAG_HWCAPS, 0, table, section->size}, sizeof *section);
        return offset;
    }
    return 0;
}

/* The loader takes the first plain build of a name, so later ones are left out.
 */
static void build(HChar *start)
{
    const Header *const old = (const Header *)real.start;
    const Entry *const first = (const Entry *)(old + 1);
    Header *const header = (Header *)start;
    Entry *const entries = (Entry *)(header + 1);
    Image image = {start, sizeof *header + MAX_ENTRIES * sizeof *entries};
    *header = (Header){MAGIC, .flags = old->flags};
    const HChar *settled = "";
    for (const Entry *entry = first; entry < first + old->count; entry++) {
        const HChar *const name = real_string(entry->name);
        if (entry->platform != arch_abi.library_platform || !is_wanted(name) ||
            VG_STREQ(name, settled))
            continue;
        if (header->count == MAX_ENTRIES) {
            note_lack_of_room();
            break;
        }
        entries[header->count++] = (Entry){entry->platform, put_string(&image, entry->name),
                                           put_string(&image, entry->path), 0, entry->hwcaps};
        if (!entry->hwcaps)
            settled = name;
        else if (!header->extensions)
            header->extensions = put_hwcaps(&image, old->extensions);
    }
    is_stale = False;
}

/* The mapping is private and read-only. */
static void update(void)
{
    SYSCALL(mprotect, stand_in.mapped_at, STAND_IN_SIZE, VKI_PROT_READ | VKI_PROT_WRITE);
    build((HChar *)stand_in.mapped_at);
    SYSCALL(mprotect, stand_in.mapped_at, STAND_IN_SIZE, VKI_PROT_READ);
}

static void after_open(ThreadId tid, Int fd)
{
    static Bool has_started;
    if (!read_real(fd)) {
        note_unpinned(LOADER_CACHE " has a format that the lever `loader` does not know");
        return;
    }
    stand_in.fd = fd;
    if (!has_started)
        want_for_start_up();
    has_started = True;
    want_from_stack(tid);
}

static Bool is_cache(UWord fd)
{
    return stand_in.fd >= 0 && (Int)fd == stand_in.fd;
}

void loader_cache_before_call(SyscallState *call)
{
    if (call->requested.number == __NR_mmap && is_cache(call->requested.args[4])) {
        call->issued.args[3] |= VKI_MAP_ANONYMOUS;
        call->issued.args[4] = -1;
    }
}

static void after_stat(const Syscall *call)
{
    FileStorage storage = file_call_status(call).storage;
    storage.size = STAND_IN_SIZE;
    file_call_set_storage(call, storage);
}

static void after_map(const Syscall *call, Addr address)
{
    if (is_cache(call->args[4])) {
        stand_in.fd = -1;
        stand_in.mapped_at = address;
        is_stale = True;
    } else if ((call->args[3] & MAP_DENYWRITE) &&
               call->args[5] == 0) { /* a library's first pages */
        elf_each_needed(descriptor_path(call->args[4]), want);
    }
    if (stand_in.mapped_at && is_stale)
        update();
}

/* Other programs, such as `ldconfig -p`, read the real cache. */
void loader_cache_after_call(const Task *task, Word result)
{
    const Syscall *const call = &task->call.requested;
    const ThreadId tid = task->thread->tid;
    if (call->number == __NR_munmap && call->args[0] == stand_in.mapped_at)
        stand_in.mapped_at = 0;
    else if (is_cache(call->args[0]) && file_call_status(call).mode)
        after_stat(call);
    else if (call->number == __NR_mmap && client_is_in_loader(VG_(get_IP)(tid)))
        after_map(call, result);
    else if (call_opens_to_read(call, LOADER_CACHE) && client_is_in_loader(VG_(get_IP)(tid)))
        after_open(tid, (Int)result);
}
