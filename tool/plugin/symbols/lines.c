#include "symbols/lines.h"

#include "protocol/line_helper.h"
#include "util/arch.h"
#include "util/notes.h"
#include "util/pairmap.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

typedef struct {
    Addr offset;
    SourceLine source;
    Bool is_answered;
} Query;

/* Of one object. */
typedef struct {
    ARRAY(Query *) pending;
    Bool has_lines;
} Batch;

static PairMap queries; /* by object and offset */
static PairMap batches; /* by object */

static Batch *batch_of(const Object *object)
{
    Batch *batch = pairmap_find(&batches, object, 0);
    if (!batch) {
        batch = NEW(Batch);
        pairmap_add(&batches, object, 0, batch);
    }
    return batch;
}

static Query *query_of(const Object *object, Addr offset)
{
    Query *query = pairmap_find(&queries, object, offset);
    if (!query) {
        query = NEW(Query);
        *query = (Query){offset, {name_unknown()->serial, 0}, False};
        pairmap_add(&queries, object, offset, query);
        Batch *const batch = batch_of(object);
        ARRAY_PUSH(&batch->pending, query);
    }
    return query;
}

/* ---- Running the helper ---- */

static void wait_for(Word pid)
{
    while (pid > 0 && SYSCALL(wait4, pid, 0, __VKI_WALL) == -VKI_EINTR)
        continue;
}

/* The request is written here, where passing `ulimit -f` sends the program no signal. */
static void exec_helper(Int fd, const Text *request)
{
    static HChar path[VKI_PATH_MAX + sizeof LINE_HELPER_NAME];
    if (SYSCALL(pwrite64, fd, (Addr)request->items, request->count, 0) != (Word)request->count ||
        SYSCALL(readlinkat, VKI_AT_FDCWD, (Addr) "/proc/self/exe", (Addr)path, VKI_PATH_MAX) <= 0)
        return;
    VG_(strcpy)(VG_(strrchr)(path, '/') + 1, LINE_HELPER_NAME);
    const HChar *const arguments[] = {path, NULL};
    SYSCALL(dup3, fd, 0, 0);
    SYSCALL(dup3, fd, 1, 0);
    SYSCALL(execve, (Addr)path, (Addr)arguments, (Addr)&arguments[1]);
}

/* The program must get no SIGCHLD, and find no child to wait for. A process that is cloned without
 * a signal is hidden so, but only until it calls exec. The helper is therefore that one's child. */
static void run_helper(Int fd, const Text *request)
{
    const Word hidden = SYSCALL(clone, 0);
    if (hidden == 0) {
        const Word helper = SYSCALL(clone, VKI_SIGCHLD);
        if (helper == 0)
            exec_helper(fd, request);
        wait_for(helper);
        SYSCALL(exit_group, 0);
    }
    wait_for(hidden);
}

/* The helper's reply, for VG_(free), or NULL. One file in memory takes the request, then that. */
static HChar *ask_helper(const Text *request)
{
    const Int fd = (Int)SYSCALL(memfd_create, (Addr)LINE_HELPER_NAME, 0);
    if (fd < 0)
        return NULL;
    run_helper(fd, request);
    const Off64T size = MAX(VG_(lseek)(fd, 0, VKI_SEEK_END) - (Off64T)request->count, 0);
    HChar *const reply = VG_(calloc)("irgrind.lines", size + 1, 1);
    SYSCALL(pread64, fd, (Addr)reply, size, request->count);
    VG_(close)(fd);
    return reply;
}

/* ---- Requests and replies ---- */

/* Returns whether the reply was whole. */
static Bool read_reply(Batch *batch, HChar *reply)
{
    UInt file = name_unknown()->serial;
    for (SizeT i = 0; i < batch->pending.count; i++) {
        HChar *const end = VG_(strchr)(reply, '\n');
        if (!end)
            return False;
        *end = '\0';
        const UInt line = (UInt)VG_(strtoull10)(reply, &reply);
        if (*reply == ' ')
            file = name_intern(reply + 1)->serial;
        if (line)
            batch->pending.items[i]->source = (SourceLine){file, line};
        batch->has_lines |= line != 0;
        reply = end + 1;
    }
    return True;
}

static void answer(const Object *object, Batch *batch)
{
    const HChar *const path = object->path->text;
    Text request = {0};
    text_append(&request, LINE_HELPER_OBJECT "%s %s\n",
                object->elf.build_id[0] ? object->elf.build_id : "-", path);
    for (SizeT i = 0; i < batch->pending.count; i++) {
        text_append(&request, "0x%lx\n", batch->pending.items[i]->offset);
        batch->pending.items[i]->is_answered = True;
    }
    const Bool is_on_disk = file_has_version(path, object->version);
    HChar *const reply = is_on_disk ? ask_helper(&request) : NULL;
    if (!is_on_disk)
        note_warning("%s lacks source lines: keep the file in place until the run ends", path);
    else if (!reply || !read_reply(batch, reply))
        note_warning("%s lacks source lines, as " LINE_HELPER_NAME " could not run: build it with "
                     "-gdwarf-4 and without -gsplit-dwarf, which Valgrind reads by itself",
                     path);
    else if (!batch->has_lines && elf_dwarf_kind(path) == DWARF_COMPRESSED)
        note_warning("%s lacks source lines, as this libdw cannot decompress them: run `objcopy "
                     "--decompress-debug-sections` on it",
                     path);
    batch->pending.count = 0;
    VG_(free)(reply);
    VG_(free)(request.items);
}

void lines_expect(Object *object, Addr offset)
{
    if (object->needs_helper)
        query_of(object, offset);
}

SourceLine lines_find(Object *object, Addr offset)
{
    /* The core has none outside .text. */
    if (object->lines && span_holds(object->elf.text, offset))
        return line_table_find(object->lines, offset);
    if (!object->needs_helper)
        return object_core_line(object, offset);
    const Query *const query = query_of(object, offset);
    if (!query->is_answered)
        answer(object, batch_of(object));
    return query->source;
}
