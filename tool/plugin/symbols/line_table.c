/* A line program is a header, with folders and files, and instructions for a small machine whose
 * output is rows of an address and a line. These come in sequences, each for one stretch of code.
 * Few are ever needed, so the first lookup only searches the bytes for what may start one, and a
 * program runs when an address leads to it. Section 6.2 of the DWARF 5 standard has the format. */
#include "symbols/line_table.h"

/* ---- Bytes ---- */

/* Reading past `end` gives zeros. */
typedef struct {
    const UChar *at, *end;
} Cursor;

static inline Cursor take(Cursor *from, ULong size)
{
    const UChar *const start = from->at;
    from->at += MIN(size, (ULong)(from->end - start));
    return (Cursor){start, from->at};
}

static inline UChar read_byte(Cursor *from)
{
    return from->at < from->end ? *from->at++ : 0;
}

static ULong read_fixed(Cursor *from, UInt size)
{
    ULong value = 0;
    for (UInt i = 0; i < size; i++)
        value |= (ULong)read_byte(from) << 8 * i;
    return value;
}

static inline ULong read_leb128(Cursor *from, Bool is_signed)
{
    ULong value = 0;
    for (UInt shift = 0;; shift += 7) {
        const UChar byte = read_byte(from);
        value |= (ULong)(byte & 0x7f) << shift % 64;
        if (byte < 0x80)
            return is_signed && (byte & 0x40) && shift < 57 ? value | ~0ULL << (shift + 7) : value;
    }
}

/* ---- Headers ---- */

typedef struct {
    const HChar *path;
    ULong folder;
    UInt serial; /* of the whole path, plus 1; or 0 */
} Path;

typedef ARRAY(Path) Paths;

typedef struct {
    Addr address;
    SourceLine source;
} Row;

typedef struct {
    Span span;
    const UChar *start;
    ARRAY(Row) rows; /* empty until an address in the span is looked up */
} Sequence;

typedef struct {
    UChar address_step, line_range, first_special;
    Int line_base;
    const UChar *operand_counts; /* of the opcodes from 1 up to first_special */
    Cursor lists, instructions;
    Paths folders, files;      /* empty until a row needs them */
    ARRAY(Sequence) sequences; /* by address */
    Bool has_run;              /* to find those */
} Program;

/* Every sequence has one. Other bytes may look like one too, which does no harm. */
typedef struct {
    Addr address;
    Program *program;
} Start;

struct LineTable {
    Bytes bytes, paths;
    ARRAY(Program) programs;
    ARRAY(Start) starts; /* by address */
    Bool has_starts;
};

/* Reads the folders or the files, and adds them to `list` unless that is NULL. False for a form
 * that neither GCC nor Clang writes there. */
static Bool read_paths(const LineTable *table, Cursor *from, Paths *list)
{
    enum { CONTENT_PATH = 1, CONTENT_FOLDER = 2 };
    enum { FORM_DATA1 = 0x0b, FORM_UDATA = 0x0f, FORM_DATA16 = 0x1e, FORM_LINE_STRP = 0x1f };
    const Cursor columns = take(from, 2UL * read_byte(from));
    for (const UChar *column = columns.at; column + 1 < columns.end; column += 2)
        if (column[0] >= 0x80 || column[1] >= 0x80)
            return False;
    for (ULong count = read_leb128(from, False); count > 0; count--) {
        if (from->at == from->end || columns.at == columns.end)
            return False;
        Path entry = {.path = ""};
        for (const UChar *column = columns.at; column + 1 < columns.end; column += 2) {
            ULong value = 0;
            if (column[1] == FORM_UDATA)
                value = read_leb128(from, False);
            else if (column[1] == FORM_DATA1 || column[1] == FORM_LINE_STRP)
                value = read_fixed(from, column[1] == FORM_DATA1 ? 1 : 4);
            else if (column[1] == FORM_DATA16)
                take(from, 16);
            else
                return False;
            if (column[0] == CONTENT_PATH && value < table->paths.size)
                entry.path = (const HChar *)table->paths.start + value;
            if (column[0] == CONTENT_FOLDER)
                entry.folder = value;
        }
        if (list)
            ARRAY_PUSH(list, entry);
    }
    return True;
}

static Bool add_program(LineTable *table, Cursor *from)
{
    Program program = {.instructions = take(from, read_fixed(from, 4))};
    if (read_fixed(&program.instructions, 2) != 5)
        return False;
    take(&program.instructions, 2); /* the sizes of an address and of a segment */
    Cursor header = take(&program.instructions, read_fixed(&program.instructions, 4));
    program.address_step = read_byte(&header);
    take(&header, 2); /* the operations in an instruction, and whether rows begin statements */
    program.line_base = (Int)(read_byte(&header) ^ 0x80) - 0x80;
    program.line_range = read_byte(&header);
    program.first_special = read_byte(&header);
    program.operand_counts = take(&header, program.first_special - 1UL).at;
    program.lists = header;
    ARRAY_PUSH(&table->programs, program);
    const Bool has_folders = read_paths(table, &header, NULL);
    return has_folders && header.at < header.end && program.line_range > 0 &&
           read_paths(table, &header, NULL);
}

LineTable *line_table_create(Bytes programs, Bytes paths)
{
    LineTable *const table = VG_(calloc)("irgrind.line_table", 1, sizeof *table);
    *table = (LineTable){.bytes = programs, .paths = paths};
    for (Cursor from = {programs.start, programs.start + programs.size}; from.at < from.end;) {
        if (!add_program(table, &from)) {
            line_table_free(table);
            return NULL;
        }
    }
    return table;
}

void line_table_free(LineTable *table)
{
    if (!table)
        return;
    VG_(free)(table->bytes.start);
    VG_(free)(table->paths.start);
    VG_(free)(table->programs.items);
    VG_(free)(table);
}

/* ---- Files ---- */

static HChar *join(const HChar *folder, const HChar *path)
{
    return folder[0] && path[0] != '/' ? format_string("%s/%s", folder, path)
                                       : format_string("%s", path);
}

UInt source_file_serial(const HChar *folder, const HChar *file)
{
    HChar *const path = join(folder, file);
    const UInt serial = name_intern(path)->serial;
    VG_(free)(path);
    return serial;
}

/* The first folder is the compiler's. The core takes even that one to be relative to itself. */
static UInt file_of(const LineTable *table, Program *program, ULong number)
{
    if (program->files.count == 0) {
        Cursor lists = program->lists;
        read_paths(table, &lists, &program->folders);
        read_paths(table, &lists, &program->files);
    }
    Path *const file = number < program->files.count ? &program->files.items[number] : NULL;
    if (!file || file->folder >= program->folders.count)
        return name_unknown()->serial;
    if (!file->serial) {
        const Path *const folders = program->folders.items;
        HChar *const folder = join(folders[0].path, folders[file->folder].path);
        file->serial = source_file_serial(folder, file->path) + 1;
        VG_(free)(folder);
    }
    return file->serial - 1;
}

/* ---- The machine ---- */

typedef struct {
    Cursor code;
    Addr address;
    ULong file;
    UInt line;
} Machine;

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };

static Machine machine_at(const Program *program, const UChar *start)
{
    return (Machine){{start, program->instructions.end}, .file = 1, .line = 1};
}

/* Runs up to the next row. False if that ends the sequence. */
ALWAYS_INLINE Bool next_row(const Program *program, Machine *m)
{
    while (m->code.at < m->code.end) {
        const UChar opcode = read_byte(&m->code);
        if (opcode >= program->first_special || opcode == CONST_ADD_PC) {
            const Bool is_special = opcode >= program->first_special;
            const UChar steps = (is_special ? opcode : 255) - program->first_special;
            m->address += (Addr)(steps / program->line_range) * program->address_step;
            if (is_special) {
                m->line += program->line_base + steps % program->line_range;
                return True;
            }
        } else if (opcode == EXTENDED) {
            Cursor operands = take(&m->code, read_leb128(&m->code, False));
            const UChar operation = read_byte(&operands);
            if (operation == END_SEQUENCE)
                return False;
            if (operation == SET_ADDRESS)
                m->address = read_fixed(&operands, sizeof(Addr));
        } else if (opcode == COPY) {
            return True;
        } else if (opcode == ADVANCE_PC) {
            m->address += read_leb128(&m->code, False) * program->address_step;
        } else if (opcode == ADVANCE_LINE) {
            m->line += (UInt)read_leb128(&m->code, True);
        } else if (opcode == SET_FILE) {
            m->file = read_leb128(&m->code, False);
        } else if (opcode == FIXED_ADVANCE_PC) {
            m->address += read_fixed(&m->code, 2);
        } else {
            for (UInt i = 0; i < program->operand_counts[opcode - 1]; i++)
                read_leb128(&m->code, False);
        }
    }
    return False;
}

/* ---- Looking up ---- */

static Int compare_sequences(const void *left, const void *right)
{
    const Sequence *const a = left, *const b = right;
    return a->span.start != b->span.start ? COMPARE(a->span.start, b->span.start)
                                          : COMPARE(a->start, b->start);
}

static Int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const Start *)left)->address, ((const Start *)right)->address);
}

/* The linker leaves a sequence at 0 for the code that it discards. */
static void find_starts(LineTable *table)
{
    enum { OPCODE_SIZE = 3, OPCODE = EXTENDED | (1 + sizeof(Addr)) << 8 | SET_ADDRESS << 16 };
    for (SizeT i = 0; i < table->programs.count; i++) {
        Program *const program = &table->programs.items[i];
        const Cursor code = program->instructions;
        for (const UChar *at = code.at; at + OPCODE_SIZE + sizeof(Addr) <= code.end; at++) {
            const Addr address = *(const Addr *)(at + OPCODE_SIZE);
            if (UNLIKELY((*(const UInt *)at & 0xffffff) == OPCODE) && address != 0)
                ARRAY_PUSH(&table->starts, (Start){address, program});
        }
    }
    ARRAY_SORT(&table->starts, compare_starts);
    table->has_starts = True;
}

static void find_sequences(Program *program)
{
    for (const UChar *start = program->instructions.at; start < program->instructions.end;) {
        Machine machine = machine_at(program, start);
        Bool has_row = next_row(program, &machine);
        const Addr first = machine.address;
        while (has_row)
            has_row = next_row(program, &machine);
        if (first != 0 && first < machine.address)
            ARRAY_PUSH(&program->sequences, (Sequence){{first, machine.address}, start, {0}});
        start = machine.code.at;
    }
    ARRAY_SORT(&program->sequences, compare_sequences);
    program->has_run = True;
}

/* A program's last that starts at or before the address, or NULL. */
static Sequence *sequence_before(Program *program, Addr address)
{
    if (!program->has_run)
        find_sequences(program);
    SizeT after;
    BINARY_SEARCH(after, program->sequences.count,
                  program->sequences.items[after].span.start <= address);
    return after ? &program->sequences.items[after - 1] : NULL;
}

/* The same of all programs. Sets `*owner` to its own. */
static Sequence *find_sequence(LineTable *table, Addr address, Program **owner)
{
    if (!table->has_starts)
        find_starts(table);
    const Start *const starts = table->starts.items;
    SizeT after;
    BINARY_SEARCH(after, table->starts.count, starts[after].address <= address);
    Sequence *best = NULL;
    for (SizeT i = after; i-- > 0 && (!best || starts[i].address >= best->span.start);) {
        Sequence *const found = sequence_before(starts[i].program, address);
        if (found && (!best || compare_sequences(found, best) > 0)) {
            best = found;
            *owner = starts[i].program;
        }
    }
    return best;
}

/* Of the rows for one address, the last holds. */
static void make_rows(const LineTable *table, Program *program, Sequence *sequence)
{
    for (Machine m = machine_at(program, sequence->start); next_row(program, &m);) {
        if (sequence->rows.count > 0)
            sequence->rows.count -=
                sequence->rows.items[sequence->rows.count - 1].address == m.address;
        const Row row = {m.address, {file_of(table, program, m.file), m.line}};
        ARRAY_PUSH(&sequence->rows, row);
    }
}

SourceLine line_table_find(LineTable *table, Addr address)
{
    Program *program = NULL;
    Sequence *const sequence = find_sequence(table, address, &program);
    if (!sequence || !span_holds(sequence->span, address))
        return (SourceLine){name_unknown()->serial, 0};
    if (sequence->rows.count == 0)
        make_rows(table, program, sequence);
    SizeT after;
    BINARY_SEARCH(after, sequence->rows.count, sequence->rows.items[after].address <= address);
    /* The core joins neighbours that have one line number, even if their files differ. */
    const Row *row = &sequence->rows.items[MAX(after, 1) - 1];
    while (row > sequence->rows.items && row[-1].source.line == row->source.line)
        row--;
    return row->source;
}
