#include "symbols/objects.h"

#include "options/options.h"
#include "symbols/core_dwarf.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_debuginfo.h>

static Object *first;
static Bool has_go;

static Span mapped_span(const Object *object)
{
    return (Span){object->elf.code.start + object->bias, object->elf.code.end + object->bias};
}

/* Generated code counts from the start of its mapping, less any part that another object has. */
static void place_raw_code(Object *object, const NSegment *segment, Addr address)
{
    Span span = {segment->start, segment->end + 1};
    for (const Object *other = first; other; other = other->next) {
        if (!other->mapped)
            continue;
        const Span taken = mapped_span(other);
        if (taken.end <= address)
            span.start = MAX(span.start, taken.end);
        else
            span.end = MIN(span.end, taken.start);
    }
    object->bias = span.start;
    object->elf = (Elf){.code = {0, span.end - span.start}};
}

static Bool needs_helper(const Name *path, Addr address)
{
    /* Newer cores read an object's DWARF only once they are asked about it. */
    const HChar *name;
    VG_(get_fnname)(VG_(current_DiEpoch)(), address, &name);
    return options_want_lines() && core_dwarf_is_hidden(path);
}

static Object describe_mapping(const NSegment *segment, Addr address)
{
    Object object = {.mapped = True, .path = name_unknown()};
    const HChar *const path = VG_(am_get_filename)(segment);
    if (path) {
        object.path = name_intern(path);
        object.version = file_version(path);
        if (object.version.inode) {
            object.is_elf = elf_read(path, address, segment->offset + (address - segment->start),
                                     &object.elf, &object.bias);
            object.needs_helper = object.is_elf && needs_helper(object.path, address);
        }
    }
    if (!object.is_elf)
        place_raw_code(&object, segment, address);
    return object;
}

/* Valgrind 3.19 reads nothing of a file that has no writable segment, such as a small assembly
 * program. */
static Bool core_has_read(const Object *object)
{
    for (const DebugInfo *info = VG_(next_DebugInfo)(NULL); info; info = VG_(next_DebugInfo)(info))
        if (VG_(DebugInfo_get_text_size)(info) > 0 &&
            span_holds(mapped_span(object), VG_(DebugInfo_get_text_avma)(info)))
            return True;
    return False;
}

/* Reuses the object of an earlier mapping of the same file, if there was one. */
static Object *find_or_add(const Object *mapping)
{
    Object **link = &first;
    for (; *link; link = &(*link)->next) {
        Object *const gone = *link;
        if (!gone->mapped && gone->path == mapping->path &&
            file_versions_equal(gone->version, mapping->version) &&
            gone->is_elf == mapping->is_elf) {
            gone->elf = mapping->elf;
            gone->bias = mapping->bias;
            gone->mapped = True;
            return gone;
        }
    }
    *link = NEW(Object);
    **link = *mapping;
    has_go |= mapping->elf.is_go;
    (*link)->functions = VG_(newFM)(VG_(malloc), "irgrind.functions", VG_(free), NULL);
    if (mapping->is_elf) {
        const Name *const unread =
            core_has_read(mapping) ? core_dwarf_unread_symbols(mapping->path) : mapping->path;
        if (unread)
            (*link)->symbols = symbol_index_read(unread->text, mapping->elf.code);
        (*link)->known = known_entries_read(mapping->path->text, mapping->bias);
        (*link)->lines = core_dwarf_take_lines(mapping->path);
    }
    return *link;
}

Object *object_seen_at(Addr address)
{
    for (Object *object = first; object; object = object->next)
        if (object->mapped && span_holds(mapped_span(object), address))
            return object;
    return NULL;
}

Object *object_at(Addr address)
{
    Object *const seen = object_seen_at(address);
    if (seen)
        return seen;

    const NSegment *const segment = VG_(am_find_nsegment)(address);
    if (!segment || segment->kind == SkResvn || !segment->hasX)
        return NULL;
    const Object mapping = describe_mapping(segment, address);
    return find_or_add(&mapping);
}

Bool objects_have_go(void)
{
    return has_go;
}

Object *objects_first(void)
{
    return first;
}

void objects_unmap(Addr start, SizeT size, void (*before)(Object *))
{
    for (Object *object = first; object; object = object->next) {
        if (object->mapped && spans_overlap(mapped_span(object), (Span){start, start + size})) {
            before(object);
            object->mapped = False;
        }
    }
}

SourceLine object_core_line(const Object *object, Addr offset)
{
    /* The core's strings do not move within an epoch, and neighbours mostly share a file. */
    static struct {
        const HChar *folder, *file;
        UInt epoch, serial;
    } last;

    const DiEpoch epoch = VG_(current_DiEpoch)();
    const HChar *folder;
    const HChar *file;
    UInt line;
    if (!object->mapped ||
        !VG_(get_filename_linenum)(epoch, offset + object->bias, &file, &folder, &line))
        return (SourceLine){name_unknown()->serial, 0};
    if (file != last.file || folder != last.folder || epoch.n != last.epoch) {
        last.folder = folder;
        last.file = file;
        last.epoch = epoch.n;
        last.serial = source_file_serial(folder, file);
    }
    return (SourceLine){last.serial, line};
}
