/* The linker's --wrap sends the core's calls of a function F to __wrap_F. */
#include "symbols/core_dwarf.h"

#include "config.h"
#include "options/options.h"
#include "symbols/known_functions.h"
#include "util/pairmap.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_execontext.h>

/* The core's DiSlice. */
typedef struct {
    void *image; /* NULL if there is no such section */
    ULong offset, size;
} Section;

/* An .eh_frame that the core has yet to read. */
typedef struct {
    DebugInfo *object; /* NULL if there is none */
    Section section;
    Addr address;
    FileVersion version;
} Frames;

/* What has happened to the DWARF of the file that a path last named. */
typedef struct {
    Bool is_hidden;
    LineTable *lines;
    Bool are_lines_taken;
    Frames unread;
    const Name *unread_symbols;
} Dwarf;

static Dwarf *dwarf_of(const Name *path)
{
    static PairMap by_path;
    Dwarf *dwarf = pairmap_find(&by_path, path, 0);
    if (!dwarf) {
        dwarf = NEW(Dwarf);
        pairmap_add(&by_path, path, 0, dwarf);
    }
    return dwarf;
}

LineTable *core_dwarf_take_lines(const Name *path)
{
    dwarf_of(path)->are_lines_taken = True;
    return dwarf_of(path)->lines;
}

const Name *core_dwarf_unread_symbols(const Name *path)
{
    return dwarf_of(path)->unread_symbols;
}

Bool core_dwarf_is_hidden(const Name *path)
{
    return dwarf_of(path)->is_hidden;
}

#ifdef HAVE_CORE_DWARF

/* ---- Hiding sections ---- */

/* The core opens an object as an image, then any separate debug file, and closes the object last.
 * Newer cores do so twice: for .eh_frame, and for the rest once they are asked about the object.
 * It finds each section by comparing names, so a name that never compares equal hides one. */
void *open_image(const HChar *path) __asm__("__real_vgModuleLocal_img_from_local_file");
void *open_and_examine(const HChar *path) __asm__("__wrap_vgModuleLocal_img_from_local_file");
void close_image(void *image) __asm__("__real_vgModuleLocal_img_done");
void close_and_forget(void *image) __asm__("__wrap_vgModuleLocal_img_done");
Int compare_name(void *image, ULong at,
                 const HChar *name) __asm__("__real_vgModuleLocal_img_strcmp_c");
Int compare_visible(void *image, ULong at,
                    const HChar *name) __asm__("__wrap_vgModuleLocal_img_strcmp_c");

/* The object that is open. */
static struct {
    void *image;
    Dwarf *dwarf;
    Bool has_left_frames;
    Bool leaves_symbols;
    const Name *last_path; /* the object's, or that of a debug file */
} reading;

void *open_and_examine(const HChar *path)
{
    void *const image = open_image(path);
    if (!image)
        return NULL;
    reading.last_path = name_intern(path);
    if (!reading.image) {
        reading.image = image;
        reading.dwarf = dwarf_of(reading.last_path);
        if (!reading.dwarf->are_lines_taken)
            line_table_free(reading.dwarf->lines);
        *reading.dwarf = (Dwarf){.unread = reading.dwarf->unread};
        reading.has_left_frames = False;
        reading.leaves_symbols = options.defer_lines && is_system_libc(path);
    }
    reading.dwarf->is_hidden = reading.dwarf->is_hidden || elf_dwarf_kind(path) != DWARF_PLAIN;
    return image;
}

void close_and_forget(void *image)
{
    if (image == reading.image)
        reading.image = NULL;
    close_image(image);
}

Int compare_visible(void *image, ULong at, const HChar *name)
{
    if (!reading.image)
        return compare_name(image, at, name);
    if (reading.leaves_symbols && image != reading.image && VG_STREQ(name, ".symtab")) {
        reading.dwarf->unread_symbols = reading.last_path;
        return 1;
    }
    const Bool is_hidden =
        reading.dwarf->is_hidden && (starts_with(name, ".debug_") || starts_with(name, ".zdebug_"));
    return is_hidden ? 1 : compare_name(image, at, name);
}

/* ---- Lines ---- */

typedef void LineReader(DebugInfo *object, Section info, Section types, Section abbreviations,
                        Section lines, Section strings, Section shared_strings, Section paths);
LineReader read_lines __asm__("__real_vgModuleLocal_read_debuginfo_dwarf3");
LineReader read_or_leave_lines __asm__("__wrap_vgModuleLocal_read_debuginfo_dwarf3");
SizeT vgModuleLocal_img_get_some(void *to, void *image, ULong offset, SizeT size);

/* The core inflates what is compressed. */
static Bytes copy_of(Section section)
{
    UChar *const copy = VG_(malloc)("irgrind.line_table", section.size + 1);
    for (SizeT at = 0; at < section.size;)
        at += vgModuleLocal_img_get_some(copy + at, section.image, section.offset + at,
                                         section.size - at);
    copy[section.size] = 0;
    return (Bytes){copy, section.size};
}

/* The core keeps the lines that are in an object itself, for its stack traces to show. */
void read_or_leave_lines(DebugInfo *object, Section info, Section types, Section abbreviations,
                         Section lines, Section strings, Section shared_strings, Section paths)
{
    if (!options_want_lines())
        return;
    if (reading.image && lines.image != reading.image && paths.image) {
        reading.dwarf->lines = line_table_create(copy_of(lines), copy_of(paths));
        if (reading.dwarf->lines)
            return;
    }
    read_lines(object, info, types, abbreviations, lines, strings, shared_strings, paths);
}

/* ---- Unwind tables ---- */

typedef void FrameReader(DebugInfo *object, Section frames, Addr address, Bool is_eh_frame);
FrameReader read_frames __asm__("__real_vgModuleLocal_read_callframe_info_dwarf3");
FrameReader leave_frames __asm__("__wrap_vgModuleLocal_read_callframe_info_dwarf3");
ExeContext *record_trace(ThreadId tid, Word offset) __asm__("__real_vgPlain_record_ExeContext");
ExeContext *read_and_record(ThreadId tid, Word offset) __asm__("__wrap_vgPlain_record_ExeContext");
void print_trace(ThreadId tid, UInt depth) __asm__("__real_vgPlain_get_and_pp_StackTrace");
void read_and_print(ThreadId tid, UInt depth) __asm__("__wrap_vgPlain_get_and_pp_StackTrace");
void vgModuleLocal_canonicaliseCFI(DebugInfo *object);
void vgModuleLocal_finish_CFSI_arrays(DebugInfo *object);

static Bool has_traced;

/* Returns whether there were any. */
static Bool read_left_frames(const DebugInfo *object)
{
    const HChar *const path = VG_(DebugInfo_get_filename)(object);
    Frames *const unread = &dwarf_of(name_intern(path))->unread;
    if (unread->object != object || !file_has_version(path, unread->version) ||
        !(unread->section.image = open_image(path)))
        return False;
    read_frames(unread->object, unread->section, unread->address, True);
    close_image(unread->section.image);
    unread->object = NULL;
    return True;
}

/* The core takes an object's tables all at once, so a further one brings the first with it. */
void leave_frames(DebugInfo *object, Section frames, Addr address, Bool is_eh_frame)
{
    if (!has_traced && is_eh_frame && !reading.has_left_frames) {
        reading.dwarf->unread =
            (Frames){object, frames, address, file_version(VG_(DebugInfo_get_filename)(object))};
        reading.has_left_frames = True;
    } else if (has_traced) {
        read_frames(object, frames, address, is_eh_frame);
    } else if (!options.defer_lines) {
        read_left_frames(object);
        read_frames(object, frames, address, is_eh_frame);
    }
}

/* Asking about an object makes a newer core finish with it first, and may reorder its list. */
static void read_all_frames(void)
{
    if (has_traced)
        return;
    ARRAY(DebugInfo *) objects = {0};
    for (const DebugInfo *info = NULL; (info = VG_(next_DebugInfo)(info));)
        if (VG_(DebugInfo_get_text_size)(info) > 0)
            ARRAY_PUSH(&objects, (DebugInfo *)(Addr)info);
    for (SizeT i = 0; i < objects.count; i++) {
        DebugInfo *const object = objects.items[i];
        const HChar *name;
        VG_(get_fnname)(VG_(current_DiEpoch)(), VG_(DebugInfo_get_text_avma)(object), &name);
        if (read_left_frames(object)) {
            vgModuleLocal_canonicaliseCFI(object);
            vgModuleLocal_finish_CFSI_arrays(object);
        }
    }
    VG_(free)(objects.items);
    has_traced = True;
}

ExeContext *read_and_record(ThreadId tid, Word offset)
{
    read_all_frames();
    return record_trace(tid, offset);
}

void read_and_print(ThreadId tid, UInt depth)
{
    read_all_frames();
    print_trace(tid, depth);
}
#endif
