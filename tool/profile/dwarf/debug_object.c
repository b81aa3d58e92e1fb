#include "profile/dwarf/debug_object.h"

#include "base/intern.h"
#include "base/path.h"
#include "profile/dwarf/debug_file.h"
#include "profile/dwarf/ranges.h"
#include "profile/profile.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Dwarf_Die entry;
    Dwarf_Off offset;
    bool has_ranges;
    bool walked;
    Ranges inlines; /* numbered by InlineId */
} Unit;

typedef struct {
    Dwarf_Die entry;
    InlineId parent;
    uint32_t holder; /* in DebugObject.functions */
} InlinedEntry;

/* Addresses that share a line. */
typedef struct {
    uint64_t start, end;
    SourceLine source;
    const Dwarf_Lines *rows;
    size_t next; /* the row at `end` */
} Row;

enum { NEAR_BYTES = 32 }; /* within which stepping beats searching */

struct DebugObject {
    DebugFile file;
    VEC(Unit) units; /* by offset */
    Ranges unit_ranges;
    VEC(InlinedEntry) calls;
    VEC(Dwarf_Die) functions; /* those with code, in the units that were walked */
    Interner paths;
    /* Neighbouring instructions mostly share a line, or at least a file. */
    Row last_row;
    const char *last_name, *last_path;
};

static int compare_offsets(const void *offset, const void *unit)
{
    const Dwarf_Off a = *(const Dwarf_Off *)offset, b = ((const Unit *)unit)->offset;
    return COMPARE(a, b);
}

/* .debug_aranges spares us from opening each unit, but Clang leaves its units out of it. */
static void index_units(DebugObject *object)
{
    Dwarf *const dwarf = object->file.dwarf;
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, NULL, NULL) == 0;) {
        Dwarf_Half version;
        if (dwarf_cu_die(unit, &entry, &version, NULL, NULL, NULL, NULL, NULL) &&
            (!object->units.count ||
             dwarf_dieoffset(&entry) > object->units.items[object->units.count - 1].offset))
            VEC_PUSH(&object->units, (Unit){.entry = entry, .offset = dwarf_dieoffset(&entry)});
    }

    Dwarf_Aranges *listed;
    size_t count;
    if (!object->units.count || dwarf_getaranges(dwarf, &listed, &count) != 0)
        count = 0;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr start;
        Dwarf_Word size;
        Dwarf_Off offset;
        if (dwarf_getarangeinfo(dwarf_onearange(listed, i), &start, &size, &offset) != 0)
            continue;
        Unit *const unit = bsearch(&offset, object->units.items, object->units.count, sizeof *unit,
                                   compare_offsets);
        if (unit) {
            unit->has_ranges = true;
            ranges_add(&object->unit_ranges, start, start + size,
                       (uint32_t)(unit - object->units.items));
        }
    }
    for (uint32_t i = 0; i < object->units.count; i++)
        if (!object->units.items[i].has_ranges)
            ranges_add_entry(&object->unit_ranges, &object->units.items[i].entry, i);
    ranges_sort(&object->unit_ranges);
}

DebugObject *debug_object_open(const char *path, const char *build_id)
{
    DebugFile file;
    if (!debug_file_open(&file, path, build_id))
        return NULL;
    DebugObject *const object = mem_alloc(1, sizeof *object);
    object->file = file;
    index_units(object);
    return object;
}

bool debug_object_changed(const DebugObject *object)
{
    return debug_file_changed(&object->file);
}

void debug_object_close(DebugObject *object)
{
    if (!object)
        return;
    VEC_EACH (unit, &object->units)
        free(unit->inlines.items);
    free(object->units.items);
    free(object->unit_ranges.items);
    free(object->calls.items);
    free(object->functions.items);
    interner_free(&object->paths);
    debug_file_close(&object->file);
    free(object);
}

static Unit *unit_at(const DebugObject *object, uint64_t address)
{
    uint32_t number;
    return ranges_find(&object->unit_ranges, address, &number) ? &object->units.items[number]
                                                               : NULL;
}

/* libdw has put the compiler's folder in front of only those files that lie directly in it. */
static const char *full_path(DebugObject *object, Dwarf_Die *unit, const char *name)
{
    if (!name || *name == '/')
        return name;
    if (name == object->last_name)
        return object->last_path;
    Dwarf_Attribute attribute;
    const char *const folder =
        dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    const size_t length = folder ? strlen(folder) : 0;
    if (!length || (strncmp(name, folder, length) == 0 && name[length] == '/'))
        return name;
    char *const path = path_join(folder, name);
    object->last_name = name;
    object->last_path = intern_string(&object->paths, path);
    free(path);
    return object->last_path;
}

static uint64_t row_address(Dwarf_Lines *rows, size_t index)
{
    Dwarf_Addr address = UINT64_MAX;
    dwarf_lineaddr(dwarf_onesrcline(rows, index), &address);
    return address;
}

static SourceLine row_source(DebugObject *object, Unit *unit, Dwarf_Line *row)
{
    bool is_end;
    int line;
    if (dwarf_lineendsequence(row, &is_end) != 0 || is_end || dwarf_lineno(row, &line) != 0 ||
        line <= 0)
        return (SourceLine){0};
    const char *const file = full_path(object, &unit->entry, dwarf_linesrc(row, NULL, NULL));
    return (SourceLine){file, file ? (uint32_t)line : 0};
}

SourceLine debug_line_at(DebugObject *object, uint64_t address)
{
    Row *const last = &object->last_row;
    if (address >= last->start && address < last->end)
        return last->source;
    Unit *const unit = unit_at(object, address);
    Dwarf_Lines *rows;
    size_t count, next;
    if (!unit || dwarf_getsrclines(&unit->entry, &rows, &count) != 0)
        return (SourceLine){0};
    const bool is_near =
        rows == last->rows && address >= last->end && address - last->end < NEAR_BYTES;
    if (is_near)
        for (next = last->next; next < count && row_address(rows, next) <= address;)
            next++;
    else
        BINARY_SEARCH(next, count, row_address(rows, next) <= address);
    const SourceLine source =
        next ? row_source(object, unit, dwarf_onesrcline(rows, next - 1)) : (SourceLine){0};
    if (source.file && next < count)
        *last = (Row){address, row_address(rows, next), source, rows, next};
    return source;
}

/* An entry whose children are being walked. */
typedef struct {
    Dwarf_Die next;
    InlineId call;   /* the innermost one around them */
    bool is_live;    /* they are in a function that the linker kept */
    uint32_t holder; /* that function */
} Level;

static bool has_code(Dwarf_Die *entry)
{
    Ranges ranges = {0};
    const bool found = ranges_add_entry(&ranges, entry, 0);
    free(ranges.items);
    return found;
}

/* Records `entry` if it is an inlined call. Returns what holds for its children. */
static Level visit(DebugObject *object, Unit *unit, Dwarf_Die *entry, Level level)
{
    const int tag = dwarf_tag(entry);
    if (tag == DW_TAG_subprogram) {
        level = (Level){.is_live = has_code(entry), .holder = (uint32_t)object->functions.count};
        if (level.is_live)
            VEC_PUSH(&object->functions, *entry);
    }
    if (tag == DW_TAG_inlined_subroutine && level.is_live) {
        VEC_PUSH(&object->calls, (InlinedEntry){*entry, level.call, level.holder});
        level.call = (InlineId)object->calls.count;
        ranges_add_entry(&unit->inlines, entry, level.call);
    }
    return level;
}

static void walk_unit(DebugObject *object, Unit *unit)
{
    /* Under -gsplit-dwarf the entries are in a .dwo file. */
    Dwarf_Die root = unit->entry, split;
    uint8_t type;
    if (dwarf_cu_info(root.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.cu)
        root = split;

    VEC(Level) levels = {0};
    Level inner = {0};
    if (dwarf_child(&root, &inner.next) == 0)
        VEC_PUSH(&levels, inner);
    while (levels.count) {
        Level *const level = &levels.items[levels.count - 1];
        Dwarf_Die entry = level->next;
        inner = visit(object, unit, &entry, *level);
        if (dwarf_siblingof(&entry, &level->next) != 0)
            levels.count--;
        if (dwarf_child(&entry, &inner.next) == 0)
            VEC_PUSH(&levels, inner);
    }
    free(levels.items);
    ranges_sort(&unit->inlines);
    unit->walked = true;
}

InlineId debug_inline_at(DebugObject *object, uint64_t address)
{
    Unit *const unit = unit_at(object, address);
    if (!unit)
        return 0;
    if (!unit->walked)
        walk_unit(object, unit);
    InlineId call;
    return ranges_find(&unit->inlines, address, &call) ? call : 0;
}

InlineId debug_inline_count(DebugObject *object)
{
    VEC_EACH (unit, &object->units)
        if (!unit->walked)
            walk_unit(object, unit);
    return (InlineId)object->calls.count;
}

InlineId debug_inline_parent(const DebugObject *object, InlineId call)
{
    return object->calls.items[call - 1].parent;
}

/* dwarf_decl_file takes file 0 for none, which it no longer is in DWARF 5. */
static const char *file_attribute(DebugObject *object, Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (index == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return full_path(object, &unit, dwarf_filesrc(files, index, NULL, NULL));
}

static const char *name_of(Dwarf_Die *entry)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    const char *name = NULL;
    for (size_t i = 0; !name && i < COUNT_OF(names); i++) {
        Dwarf_Attribute attribute;
        name = dwarf_formstring(dwarf_attr_integrate(entry, names[i], &attribute));
    }
    return name ? name : UNKNOWN_NAME;
}

InlinedFunction debug_inline_function(DebugObject *object, InlineId call)
{
    Dwarf_Die *const entry = &object->calls.items[call - 1].entry;
    return (InlinedFunction){name_of(entry), file_attribute(object, entry, DW_AT_decl_file)};
}

const char *debug_inline_holder(DebugObject *object, InlineId call)
{
    return name_of(&object->functions.items[object->calls.items[call - 1].holder]);
}

SourceLine debug_inline_site(DebugObject *object, InlineId call)
{
    Dwarf_Die *const entry = &object->calls.items[call - 1].entry;
    const char *const file = file_attribute(object, entry, DW_AT_call_file);
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    if (!file || dwarf_formudata(dwarf_attr(entry, DW_AT_call_line, &attribute), &line) != 0)
        return (SourceLine){0};
    return (SourceLine){file, (uint32_t)line};
}
