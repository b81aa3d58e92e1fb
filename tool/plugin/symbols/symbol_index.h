/* The symbols of a file that the core has not read, by address. Each has the name and the bounds
 * that the core would give it. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_SYMBOL_INDEX_H
#define IRGRIND_PLUGIN_SYMBOLS_SYMBOL_INDEX_H

#include "symbols/elf_file.h"

/* Zeroed, it is empty. */
typedef ARRAY(ElfFunction) SymbolIndex;

/* Reads those that start in `code` from the file's symbol table. Never freed. */
SymbolIndex symbol_index_read(const HChar *path, Span code);

/* Finds the symbol around `offset`, which ends where the next starts at the latest. */
Bool symbol_index_find(const SymbolIndex *index, Addr offset, ElfFunction *found);

#endif
