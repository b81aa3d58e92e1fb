/* What the core does not tell about an ELF file: its load bias, build id, PLT sections and the
 * function bounds in its unwind table, which survive stripping. Spans hold link-time addresses. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_ELF_FILE_H
#define IRGRIND_PLUGIN_SYMBOLS_ELF_FILE_H

#include "util/common.h"

typedef struct {
    Span span;
    UInt stub_size;
} ElfPlt;

typedef struct {
    Span code;         /* covers the executable segments */
    Span unwind_index; /* .eh_frame_hdr; may be empty */
    ElfPlt plts[4];    /* .plt, .plt.got, .plt.sec and .iplt */
    UInt plt_count;
    Bool is_go;
    Span text, go_table;        /* .text and .gopclntab; may be empty */
    HChar build_id[2 * 32 + 1]; /* hex; empty if there is none */
} Elf;

/* Reads the file whose byte `file_offset` is mapped, as code, at `address`. Sets `bias` to the
 * run-time address minus the link-time one. False if it is not such an ELF file. */
Bool elf_read(const HChar *path, Addr address, ULong file_offset, Elf *elf, Addr *bias);

/* Calls `visit` with the name of each library that the loader would look for on the file's behalf.
 */
void elf_each_needed(const HChar *path, void (*visit)(const HChar *name));

/* Valgrind 3.19 gives up on all but the first. */
typedef enum {
    DWARF_PLAIN,      /* or none */
    DWARF_NEWER,      /* as from Clang, -gsplit-dwarf, -gdwarf64 and -fdebug-types-section */
    DWARF_COMPRESSED, /* with anything but zlib */
} DwarfKind;

/* What kind the file itself has. */
DwarfKind elf_dwarf_kind(const HChar *path);

/* A file's symbol table. Zeroed, it is empty. */
typedef struct {
    void *symbols;
    SizeT count;
    HChar *names;
    SizeT names_size;
} ElfSymbols;

typedef enum { SYMBOLS_ALL, SYMBOLS_EXPORTED } SymbolTable;

/* Reads a symbol table. Empty if the file lacks it. */
ElfSymbols elf_read_symbols(const HChar *path, SymbolTable which);

/* Frees what the table holds. */
void elf_free_symbols(ElfSymbols *table);

typedef struct {
    const HChar *name;
    Span span;
    Bool is_indirect; /* the code is its resolver */
} ElfFunction;

/* The symbol with that index, of whatever type. */
ElfFunction elf_symbol(const ElfSymbols *table, SizeT index);

/* The same, but False unless it is a function that the file defines. */
Bool elf_function_symbol(const ElfSymbols *table, SizeT index, ElfFunction *function);

/* The function around `offset` in the unwind table of the object, which must be mapped. */
Bool elf_find_function(const Elf *elf, Addr bias, Addr offset, Span *function);

#endif
