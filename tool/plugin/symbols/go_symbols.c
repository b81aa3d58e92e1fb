#include "symbols/go_symbols.h"

#include "util/client.h"

GoRole go_role_of(const HChar *name)
{
    static const struct {
        const HChar *name;
        GoRole role;
    } roles[] = {
        {"runtime.newproc1", GO_CREATES},  {"gogo", GO_RESUMES},
        {"runtime.mcall", GO_STOPS},       {"runtime.goschedImpl", GO_STOPS},
        {"runtime.preemptPark", GO_STOPS}, {"runtime.mstart0", GO_STARTS_THREAD},
    };
    for (SizeT i = 0; i < COUNT_OF(roles); i++)
        if (VG_STREQ(name, roles[i].name))
            return roles[i].role;
    return GO_NO_ROLE;
}

/* How .gopclntab begins since Go 1.18. The last five fields are offsets from here. */
typedef struct {
    UInt magic;
    UChar padding[2], instruction_size, pointer_size;
    ULong function_count, file_count;
    Addr text; /* at run time; 0 since Go 1.26 */
    ULong names, units, files, program_counters, entries;
} Header;

/* Sorted, and followed by one that holds where the last function ends. */
typedef struct {
    UInt start;  /* from the start of Go's code */
    UInt record; /* from the first entry */
} Entry;

typedef struct {
    UInt start;
    UInt name; /* from the header's `names` */
} Record;

static const Header *find_header(const Elf *elf, Addr bias)
{
    const Header *const header = (const Header *)(elf->go_table.start + bias);
    const SizeT size = elf->go_table.end - elf->go_table.start;
    const Bool is_good = size >= sizeof *header && client_can_read((Addr)header, size) &&
                         (header->magic == 0xfffffff0 || header->magic == 0xfffffff1) &&
                         header->entries < size &&
                         header->function_count < (size - header->entries) / sizeof(Entry);
    return is_good ? header : NULL;
}

const HChar *go_find_function(const Elf *elf, Addr bias, Addr offset, Span *function)
{
    enum { MAX_PADDING = 64 };
    const Header *const header = find_header(elf, bias);
    if (!header)
        return NULL;
    const Entry *const entries = (const Entry *)((Addr)header + header->entries);
    const Addr text = header->text ? header->text - bias : elf->text.start;
    /* With C in the section too, Go's code may begin anywhere. */
    if (!header->text &&
        elf->text.end - (text + entries[header->function_count].start) > MAX_PADDING)
        return NULL;

    SizeT after;
    BINARY_SEARCH(after, header->function_count, text + entries[after].start <= offset);
    if (after == 0)
        return NULL;
    *function = (Span){text + entries[after - 1].start, text + entries[after].start};
    Record record;
    return span_holds(*function, offset) &&
                   copy_from_client(&record, (Addr)entries + entries[after - 1].record,
                                    sizeof record)
               ? client_string((Addr)header + header->names + record.name)
               : NULL;
}
