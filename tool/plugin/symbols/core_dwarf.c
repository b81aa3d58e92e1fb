/* The linker's --wrap sends the core's calls of a function F to __wrap_F. */
#include "symbols/core_dwarf.h"

#include "config.h"
#include "options/options.h"
#include "symbols/elf_file.h"
#include "util/arch.h"
#include "util/pairmap.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_execontext.h>

/* ---- Reading less ---- */

typedef struct {
    LineTable *table;
    Bool is_taken;
} LeftLines;

static PairMap left_lines; /* by the Name of the object's path */

LineTable *core_dwarf_take_lines(const Name *path)
{
    LeftLines *const left = pairmap_find(&left_lines, path, 0);
    if (!left)
        return NULL;
    left->is_taken = True;
    return left->table;
}

#ifdef HAVE_CORE_DWARF
/* The core's DiSlice: a section of a file that it has open. */
typedef struct {
    void *image;
    ULong offset, size;
} Section;

typedef void LineReader(DebugInfo *object, Section info, Section types, Section abbreviations,
                        Section lines, Section strings, Section shared_strings, Section paths);
LineReader read_lines __asm__("__real_vgModuleLocal_read_debuginfo_dwarf3");
LineReader read_or_leave_lines __asm__("__wrap_vgModuleLocal_read_debuginfo_dwarf3");
SizeT vgModuleLocal_img_get_some(void *to, void *image, ULong offset, SizeT size);

Bool core_skips_dwarf = True; /* global for the wrapper's sake */
ARCH_WRAP_UNLESS("vgModuleLocal_read_callframe_info_dwarf3", "core_skips_dwarf");

/* The core inflates what is compressed. */
static Bytes copy_of(Section section)
{
    const SizeT size = section.image ? section.size : 0;
    UChar *const copy = VG_(malloc)("irgrind.line_table", size + 1);
    for (SizeT at = 0; at < size;)
        at += vgModuleLocal_img_get_some(copy + at, section.image, section.offset + at, size - at);
    copy[size] = 0;
    return (Bytes){copy, size};
}

static Bool leave_lines(const Name *path, Section lines, Section paths)
{
    LeftLines *left = pairmap_find(&left_lines, path, 0);
    if (!left)
        pairmap_add(&left_lines, path, 0, left = NEW(LeftLines));
    if (!left->is_taken)
        line_table_free(left->table);
    *left = (LeftLines){.table =
                            paths.image ? line_table_create(copy_of(lines), copy_of(paths)) : NULL};
    return left->table != NULL;
}

void read_or_leave_lines(DebugInfo *object, Section info, Section types, Section abbreviations,
                         Section lines, Section strings, Section shared_strings, Section paths)
{
    const Bool is_left =
        options_want_lines() &&
        leave_lines(name_intern(VG_(DebugInfo_get_filename)(object)), lines, paths);
    if (!core_skips_dwarf || (options_want_lines() && !is_left))
        read_lines(object, info, types, abbreviations, lines, strings, shared_strings, paths);
}

/* ---- Stack traces ---- */

void VG_(di_discard_ALL_debuginfo)(void);
ULong VG_(di_notify_mmap)(Addr address, Bool is_valgrinds_too, Int descriptor);
ExeContext *record_trace(ThreadId tid, Word offset) __asm__("__real_vgPlain_record_ExeContext");
ExeContext *read_and_record(ThreadId tid, Word offset) __asm__("__wrap_vgPlain_record_ExeContext");
void print_trace(ThreadId tid, UInt depth) __asm__("__real_vgPlain_get_and_pp_StackTrace");
void read_and_print(ThreadId tid, UInt depth) __asm__("__wrap_vgPlain_get_and_pp_StackTrace");

/* Tells the core of each mapped file again, as at start-up. */
static void read_everything(void)
{
    if (!core_skips_dwarf)
        return;
    core_skips_dwarf = False;
    Addr first;
    const Int room = -VG_(am_get_segment_starts)(SkFileC, &first, 1);
    Addr *const starts = VG_(malloc)("irgrind.segments", MAX(room, 1) * sizeof *starts);
    const Int count = VG_(am_get_segment_starts)(SkFileC, starts, MAX(room, 1));
    VG_(di_discard_ALL_debuginfo)();
    for (Int i = 0; i < count; i++)
        VG_(di_notify_mmap)(starts[i], False, -1);
    VG_(free)(starts);
}

ExeContext *read_and_record(ThreadId tid, Word offset)
{
    read_everything();
    return record_trace(tid, offset);
}

void read_and_print(ThreadId tid, UInt depth)
{
    read_everything();
    print_trace(tid, depth);
}
#endif

/* ---- DWARF that the core cannot read ---- */

static PairMap hidden_dwarf; /* by the Name of the object's path */

Bool core_dwarf_is_hidden(const Name *path)
{
    return pairmap_find(&hidden_dwarf, path, 0) != NULL;
}

#ifdef HAVE_CORE_IMAGES
/* The core opens an object as an image, then any separate debug file, and closes the object last.
 * It finds each section by comparing names, so a name that never compares equal hides one. */
void *open_image(const HChar *path) __asm__("__real_vgModuleLocal_img_from_local_file");
void *open_and_examine(const HChar *path) __asm__("__wrap_vgModuleLocal_img_from_local_file");
void close_image(void *image) __asm__("__real_vgModuleLocal_img_done");
void close_and_forget(void *image) __asm__("__wrap_vgModuleLocal_img_done");
Int compare_name(void *image, ULong at,
                 const HChar *name) __asm__("__real_vgModuleLocal_img_strcmp_c");
Int compare_visible(void *image, ULong at,
                    const HChar *name) __asm__("__wrap_vgModuleLocal_img_strcmp_c");

static struct {
    void *image;
    Name *path;
    Bool hides_dwarf;
} reading;

void *open_and_examine(const HChar *path)
{
    void *const image = open_image(path);
    if (!image)
        return NULL;
    if (!reading.image) {
        reading.image = image;
        reading.path = name_intern(path);
    }
    reading.hides_dwarf = reading.hides_dwarf || elf_dwarf_kind(path) != DWARF_PLAIN;
    if (reading.hides_dwarf && !core_dwarf_is_hidden(reading.path))
        pairmap_add(&hidden_dwarf, reading.path, 0, reading.path);
    return image;
}

void close_and_forget(void *image)
{
    if (image == reading.image) {
        reading.image = NULL;
        reading.hides_dwarf = False;
    }
    close_image(image);
}

Int compare_visible(void *image, ULong at, const HChar *name)
{
    const Bool is_hidden =
        reading.hides_dwarf && (starts_with(name, ".debug_") || starts_with(name, ".zdebug_"));
    return is_hidden ? 1 : compare_name(image, at, name);
}
#endif
