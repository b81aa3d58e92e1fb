#include "symbols/elf_file.h"

#include "util/client.h"

#include <elf.h>
#include <pub_tool_libcfile.h>

/* A larger table is assumed to be corrupt. */
enum { MAX_TABLE_SIZE = 16 << 20 };

/* The `size` bytes at `offset` and a NUL, or NULL. The caller frees them. */
static void *read_table(Int fd, ULong offset, ULong size)
{
    if (size > MAX_TABLE_SIZE || VG_(lseek)(fd, (Off64T)offset, VKI_SEEK_SET) < 0)
        return NULL;
    void *const table = VG_(calloc)("irgrind.elf", size + 1, 1);
    if (VG_(read)(fd, table, (Int)size) == (Int)size)
        return table;
    VG_(free)(table);
    return NULL;
}

static void read_build_id(Int fd, ULong offset, ULong size, ULong aligned_to, Elf *elf)
{
    UChar *const notes = read_table(fd, offset, size);
    const SizeT alignment = aligned_to == 8 ? 8 : 4;
    for (SizeT at = 0; notes && at + sizeof(Elf64_Nhdr) <= size;) {
        const Elf64_Nhdr *const note = (const Elf64_Nhdr *)(notes + at);
        const SizeT value = VG_ROUNDUP(at + sizeof *note + note->n_namesz, alignment);
        if (value + note->n_descsz > size)
            break;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 &&
            VG_(memcmp)(note + 1, "GNU", 4) == 0 && note->n_descsz <= sizeof elf->build_id / 2)
            for (SizeT i = 0; i < note->n_descsz; i++)
                VG_(sprintf)(elf->build_id + 2 * i, "%02x", (UInt)notes[value + i]);
        at = VG_ROUNDUP(value + note->n_descsz, alignment);
    }
    VG_(free)(notes);
}

static Bool read_segments(Int fd, const Elf64_Ehdr *header, Addr address, ULong file_offset,
                          Elf *elf, Addr *bias)
{
    Elf64_Phdr *const segments =
        read_table(fd, header->e_phoff, header->e_phnum * sizeof *segments);
    Bool placed = False;
    elf->code = (Span){~(Addr)0, 0};
    for (UInt i = 0; segments && i < header->e_phnum; i++) {
        const Elf64_Phdr *const segment = &segments[i];
        const Span span = {segment->p_vaddr, segment->p_vaddr + segment->p_memsz};
        if (segment->p_type == PT_NOTE)
            read_build_id(fd, segment->p_offset, segment->p_filesz, segment->p_align, elf);
        if (segment->p_type == PT_GNU_EH_FRAME)
            elf->unwind_index = span;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        elf->code = (Span){MIN(elf->code.start, span.start), MAX(elf->code.end, span.end)};
        if (file_offset - segment->p_offset < segment->p_filesz) {
            *bias = address - (span.start + file_offset - segment->p_offset);
            placed = True;
        }
    }
    VG_(free)(segments);
    return placed;
}

static Elf64_Shdr *read_sections(Int fd, const Elf64_Ehdr *header)
{
    return read_table(fd, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
}

/* The sections' headers and names. Without them, `count` is 0. */
typedef struct {
    Elf64_Shdr *headers;
    UInt count;
    HChar *names;
    SizeT names_size;
} Sections;

static Sections read_named_sections(Int fd, const Elf64_Ehdr *header)
{
    Sections sections = {.headers = header->e_shstrndx < header->e_shnum ? read_sections(fd, header)
                                                                         : NULL};
    if (!sections.headers)
        return sections;
    const Elf64_Shdr *const strings = &sections.headers[header->e_shstrndx];
    sections.names = read_table(fd, strings->sh_offset, strings->sh_size);
    sections.names_size = strings->sh_size;
    sections.count = sections.names ? header->e_shnum : 0;
    return sections;
}

static const HChar *section_name(const Sections *sections, UInt index)
{
    return sections->names + MIN(sections->headers[index].sh_name, sections->names_size);
}

static void free_sections(Sections *sections)
{
    VG_(free)(sections->names);
    VG_(free)(sections->headers);
}

static void note_sections(Int fd, const Elf64_Ehdr *header, Elf *elf)
{
    Sections sections = read_named_sections(fd, header);
    for (UInt i = 0; i < sections.count; i++) {
        const Elf64_Shdr *const section = &sections.headers[i];
        const HChar *const name = section_name(&sections, i);
        const Span span = {section->sh_addr, section->sh_addr + section->sh_size};
        if ((VG_STREQ(name, ".plt") || VG_STREQ(name, ".iplt") || starts_with(name, ".plt.")) &&
            elf->plt_count < COUNT_OF(elf->plts))
            elf->plts[elf->plt_count++] = (ElfPlt){span, section->sh_entsize == 8 ? 8 : 16};
        if (VG_STREQ(name, ".text"))
            elf->text = span;
        if (ends_with(name, ".gopclntab"))
            elf->go_table = span;
        /* Go's linker leaves it out of the segment of notes. */
        if (!elf->build_id[0] && VG_STREQ(name, ".note.gnu.build-id"))
            read_build_id(fd, section->sh_offset, section->sh_size, section->sh_addralign, elf);
        elf->is_go |= VG_STREQ(name, ".go.buildinfo");
    }
    free_sections(&sections);
}

/* Returns the descriptor, or -1. */
static Int open_elf(const HChar *path, Elf64_Ehdr *header)
{
    const Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    if (VG_(read)(fd, header, sizeof *header) == sizeof *header &&
        VG_(memcmp)(header->e_ident, ELFMAG, SELFMAG) == 0 &&
        header->e_ident[EI_CLASS] == ELFCLASS64)
        return fd;
    VG_(close)(fd);
    return -1;
}

Bool elf_read(const HChar *path, Addr address, ULong file_offset, Elf *elf, Addr *bias)
{
    *elf = (Elf){0};
    Elf64_Ehdr header;
    const Int fd = open_elf(path, &header);
    if (fd < 0)
        return False;
    const Bool placed = read_segments(fd, &header, address, file_offset, elf, bias);
    if (placed)
        note_sections(fd, &header, elf);
    VG_(close)(fd);
    return placed;
}

/* The string at a link-time address, or NULL. The caller frees it. */
static HChar *read_name(Int fd, const Elf64_Phdr *segments, UInt count, Addr address)
{
    enum { MAX_NAME = 255 };
    for (const Elf64_Phdr *segment = segments; segment < segments + count; segment++) {
        const ULong offset = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
            return read_table(fd, segment->p_offset + offset,
                              MIN(MAX_NAME, segment->p_filesz - offset));
    }
    return NULL;
}

void elf_each_needed(const HChar *path, void (*visit)(const HChar *name))
{
    Elf64_Ehdr header;
    const Int fd = open_elf(path, &header);
    if (fd < 0)
        return;
    Elf64_Phdr *const segments = read_table(fd, header.e_phoff, header.e_phnum * sizeof *segments);
    Elf64_Dyn *entries = NULL;
    SizeT count = 0;
    for (UInt i = 0; segments && i < header.e_phnum && !entries; i++)
        if (segments[i].p_type == PT_DYNAMIC &&
            (entries = read_table(fd, segments[i].p_offset, segments[i].p_filesz)))
            count = segments[i].p_filesz / sizeof *entries;
    Addr names = 0;
    for (SizeT i = 0; i < count; i++)
        if (entries[i].d_tag == DT_STRTAB)
            names = entries[i].d_un.d_ptr;
    for (SizeT i = 0; i < count; i++) {
        const Long tag = entries[i].d_tag;
        HChar *const name =
            tag == DT_NEEDED || tag == DT_AUXILIARY || tag == DT_FILTER
                ? read_name(fd, segments, header.e_phnum, names + entries[i].d_un.d_val)
                : NULL;
        if (name)
            visit(name);
        VG_(free)(name);
    }
    VG_(free)(entries);
    VG_(free)(segments);
    VG_(close)(fd);
}

static Bool has_newer_compression(Int fd, const Elf64_Shdr *section)
{
    Elf64_Chdr *const header = section->sh_flags & SHF_COMPRESSED
                                   ? read_table(fd, section->sh_offset, sizeof *header)
                                   : NULL;
    const Bool is_newer = header && header->ch_type != ELFCOMPRESS_ZLIB;
    VG_(free)(header);
    return is_newer;
}

/* Whether a unit has 64-bit offsets, or holds a type in the way of DWARF 5. */
static Bool has_newer_unit(Int fd, const Elf64_Shdr *section)
{
    enum { UNIT_TYPE = 2 };
    typedef struct {
        UInt length;
        UShort version;
        UChar type;
    } UnitStart;
    Bool is_newer = False;
    for (ULong at = 0; !is_newer && at + sizeof(UnitStart) <= section->sh_size;) {
        UnitStart *const unit = read_table(fd, section->sh_offset + at, sizeof *unit);
        if (!unit)
            break;
        is_newer = unit->length == ~0U || (unit->version >= 5 && unit->type == UNIT_TYPE);
        at += sizeof unit->length + unit->length;
        VG_(free)(unit);
    }
    return is_newer;
}

DwarfKind elf_dwarf_kind(const HChar *path)
{
    Elf64_Ehdr header;
    const Int fd = open_elf(path, &header);
    if (fd < 0)
        return DWARF_PLAIN;
    Sections sections = read_named_sections(fd, &header);
    DwarfKind kind = DWARF_PLAIN;
    for (UInt i = 0; kind != DWARF_COMPRESSED && i < sections.count; i++) {
        const HChar *const name = section_name(&sections, i);
        if (has_newer_compression(fd, &sections.headers[i]))
            kind = DWARF_COMPRESSED;
        else if (ends_with(name, "debug_str_offsets") || ends_with(name, "debug_addr") ||
                 (VG_STREQ(name, ".debug_info") &&
                  !(sections.headers[i].sh_flags & SHF_COMPRESSED) &&
                  sections.headers[i].sh_type != SHT_NOBITS &&
                  has_newer_unit(fd, &sections.headers[i])))
            kind = DWARF_NEWER;
    }
    free_sections(&sections);
    VG_(close)(fd);
    return kind;
}

ElfSymbols elf_read_symbols(const HChar *path, SymbolTable which)
{
    const UInt type = which == SYMBOLS_ALL ? SHT_SYMTAB : SHT_DYNSYM;
    ElfSymbols table = {0};
    Elf64_Ehdr header;
    const Int fd = open_elf(path, &header);
    if (fd < 0)
        return table;
    Elf64_Shdr *const sections = read_sections(fd, &header);
    for (UInt i = 0; sections && i < header.e_shnum && !table.symbols; i++) {
        if (sections[i].sh_type != type || sections[i].sh_link >= header.e_shnum)
            continue;
        const Elf64_Shdr *const strings = &sections[sections[i].sh_link];
        table.symbols = read_table(fd, sections[i].sh_offset, sections[i].sh_size);
        table.names = read_table(fd, strings->sh_offset, strings->sh_size);
        table.names_size = strings->sh_size;
        table.count = table.symbols && table.names ? sections[i].sh_size / sizeof(Elf64_Sym) : 0;
    }
    VG_(free)(sections);
    VG_(close)(fd);
    return table;
}

void elf_free_symbols(ElfSymbols *table)
{
    VG_(free)(table->symbols);
    VG_(free)(table->names);
}

ElfFunction elf_symbol(const ElfSymbols *table, SizeT index)
{
    const Elf64_Sym *const symbol = (const Elf64_Sym *)table->symbols + index;
    return (ElfFunction){table->names + MIN(symbol->st_name, table->names_size),
                         {symbol->st_value, symbol->st_value + symbol->st_size},
                         ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC};
}

Bool elf_function_symbol(const ElfSymbols *table, SizeT index, ElfFunction *function)
{
    const Elf64_Sym *const symbol = (const Elf64_Sym *)table->symbols + index;
    *function = elf_symbol(table, index);
    return (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC || function->is_indirect) &&
           symbol->st_shndx != SHN_UNDEF;
}

/* .eh_frame_hdr in the one encoding that linkers write. Entries are relative to its start. */
typedef struct {
    UChar version, frame_encoding, count_encoding, table_encoding;
    Int frame;
    UInt count;
    struct {
        Int function, record;
    } table[];
} UnwindIndex;

enum { ENCODED_UDATA4 = 0x03, ENCODED_DATAREL_SDATA4 = 0x3b };

/* The head of a frame description entry whose addresses are 32-bit and relative to themselves. */
typedef struct {
    UInt length, common_entry;
    Int function;
    UInt function_size;
} UnwindRecord;

Bool elf_find_function(const Elf *elf, Addr bias, Addr offset, Span *function)
{
    const Addr base = elf->unwind_index.start;
    const SizeT size = elf->unwind_index.end - base;
    const UnwindIndex *const index = (const UnwindIndex *)(base + bias);
    if (size < sizeof *index || !client_can_read((Addr)index, size) || index->version != 1 ||
        index->count_encoding != ENCODED_UDATA4 ||
        index->table_encoding != ENCODED_DATAREL_SDATA4 ||
        index->count > (size - sizeof *index) / sizeof *index->table)
        return False;

    SizeT after;
    BINARY_SEARCH(after, index->count, base + index->table[after].function <= offset);
    if (after == 0)
        return False;

    const Addr start = base + index->table[after - 1].function;
    const UnwindRecord *const record =
        (const UnwindRecord *)((Addr)index + index->table[after - 1].record);
    if (!client_can_read((Addr)record, sizeof *record) ||
        (Addr)&record->function + record->function != start + bias)
        return False;
    *function = (Span){start, start + record->function_size};
    return span_holds(*function, offset);
}
