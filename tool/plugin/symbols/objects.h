/* The executables, libraries and generated code that the program runs. Everything inside an object
 * is keyed by link-time offset, so a library that is closed and opened again is the same object. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_OBJECTS_H
#define IRGRIND_PLUGIN_SYMBOLS_OBJECTS_H

#include "symbols/known_functions.h"
#include "symbols/line_table.h"
#include "symbols/symbol_index.h"

#include <pub_tool_wordfm.h>

typedef struct Object {
    Name *path; /* name_unknown() for generated code */
    Elf elf;    /* for code that is not from an ELF file, only `code`, which starts at 0 */
    Addr bias;  /* run-time address minus offset, while it is mapped */
    Bool mapped;
    Bool is_elf;
    Bool is_script;      /* holds the Python or JavaScript functions that a perf map names */
    Bool needs_helper;   /* for its lines, since the core has not read its DWARF */
    FileVersion version; /* tells a rebuilt library from the one that was closed */
    WordFM *functions;   /* by first offset; kept by functions.c */
    SymbolIndex symbols; /* only those that the core has not read */
    LineTable *lines;    /* only if it has left those to us */
    KnownEntries known;
    PartId part_id;
    struct Object *next;
} Object;

/* The object mapped at `address`, or NULL if no code can run there. Objects are never freed. */
Object *object_at(Addr address);

/* The same, but NULL too if object_at has not been asked about that object. */
Object *object_seen_at(Addr address);

/* Whether any object so far was built by Go. */
Bool objects_have_go(void);

/* The first object that was seen; follow `next` for the rest. */
Object *objects_first(void);

/* Marks the objects that overlap the range as unmapped, after calling `before` on each. */
void objects_unmap(Addr start, SizeT size, void (*before)(Object *));

/* Asks the core for the source of the instruction at `offset`. Unknown once it is unmapped. */
SourceLine object_core_line(const Object *object, Addr offset);

#endif
