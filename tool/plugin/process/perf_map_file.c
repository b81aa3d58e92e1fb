/* A pid is no unique name: each run has its own pid namespace, and an old map may lie in /tmp. So
 * the program opens /dev/null in the map's place, and gets a file in memory under that descriptor.
 * The core's hooks cannot change a call's arguments, but the path that one points to is always
 * writable, since the program has put its pid there. */
#include "process/perf_map_file.h"

#include "count/arcs.h"
#include "options/options.h"
#include "pin/call_traits.h"
#include "pin/descriptors.h"
#include "symbols/perf_map.h"
#include "util/client.h"
#include "util/notes.h"
#include "util/private_core.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

#define SUBSTITUTE "/dev/null"

enum { MAX_LINE = 8 << 10, MAX_MAP_MIB = 256 };

/* The program's string, while it holds the substitute. */
static const HChar *replaced_path;

static struct {
    Int fd;
    ULong inode;  /* tells the map from a later file with its descriptor; 0 if there is none */
    ULong offset; /* of the first byte that has not been taken */
    Bool is_in_long_line;
} map;

static const HChar *own_path(void)
{
    static HChar path[32];
    VG_(sprintf)(path, "/tmp/perf-%d.map", VG_(getpid)());
    return path;
}

void perf_map_before_syscall(const Syscall *call)
{
    const Long flags = call_open_flags(call);
    const HChar *const path = flags >= 0 && (flags & VKI_O_CREAT) ? call_path(call) : NULL;
    if (options.perf_map && path && VG_STREQ(path, own_path()) &&
        copy_to_client((Addr)path, SUBSTITUTE, sizeof SUBSTITUTE))
        replaced_path = path;
}

static ULong inode_of(Int fd)
{
    struct vg_stat status;
    return VG_(fstat)(fd, &status) == 0 ? status.ino : 0;
}

static void open_map(Int fd)
{
    const Int memory = (Int)SYSCALL(memfd_create, (Addr)PERF_MAP_NAME, 0);
    if (memory < 0) {
        note_warning("generated code has no names: no file in memory could be made for its map");
        return;
    }
    descriptor_replace(fd, memory);
    VG_(close)(memory);
    map = (__typeof__(map)){.fd = fd, .inode = inode_of(fd)};
}

/* The new code may have the very bytes of the old, so that the core would keep its translations. */
static void forget_code(Span span)
{
    if (core_can_discard_anywhere())
        core_discard_range(span);
    else
        note_warning("generated code may have the name of what was at its address before: this "
                     "build cannot discard Valgrind's translations");
    functions_drop_cache();
    arcs_clear_with_sites();
}

static void take_line(HChar *line)
{
    NamedCode code;
    if (!perf_map_parse(line, &code)) {
        note_warning("the perf map has lines that are not `START SIZE NAME`, which are left out");
        return;
    }
    if (code.span.start == code.span.end)
        return;
    const Span reached = perf_map_remove(code.span);
    if (reached.end)
        forget_code(reached);
    if (functions_have_unnamed(code.span))
        forget_code(code.span);
    perf_map_add(&code);
}

/* Takes the whole lines of the next piece. Returns whether there may be more. */
static Bool read_piece(void)
{
    static HChar piece[MAX_LINE];
    const Word size = SYSCALL(pread64, map.fd, (Addr)piece, sizeof piece, map.offset);
    Word taken = 0;
    for (Word i = 0; i < size; i++) {
        if (piece[i] != '\n')
            continue;
        piece[i] = '\0';
        if (!map.is_in_long_line)
            take_line(piece + taken);
        map.is_in_long_line = False;
        taken = i + 1;
    }
    if (size == MAX_LINE && taken == 0) {
        note_warning("the perf map has lines of over %d bytes, which are left out", MAX_LINE);
        map.is_in_long_line = True;
        taken = size;
    }
    map.offset += taken;
    return size == MAX_LINE;
}

/* Past the limit, later lines could not replace the names, so all are dropped. */
static void read_map(void)
{
    if (VG_(lseek)(map.fd, 0, VKI_SEEK_CUR) <= (Off64T)MAX_MAP_MIB << 20) {
        while (read_piece())
            continue;
        return;
    }
    note_warning("the perf map passed %d MiB; from there on, generated code has no names",
                 MAX_MAP_MIB);
    const Span reached = perf_map_remove((Span){0, ~(Addr)0});
    if (reached.end)
        forget_code(reached);
    map.inode = 0;
}

void perf_map_after_syscall(const Syscall *call, Word result)
{
    if (replaced_path && call_open_flags(call) >= 0 && call_path(call) == replaced_path) {
        copy_to_client((Addr)replaced_path, own_path(), sizeof SUBSTITUTE);
        replaced_path = NULL;
        if (result >= 0)
            open_map((Int)result);
    } else if (map.inode && result > 0 && call_transfer(call).to == map.fd &&
               inode_of(map.fd) == map.inode) {
        read_map();
    }
}
