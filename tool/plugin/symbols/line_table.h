/* An object's source lines, from line programs of DWARF 5, which unlike older ones need no other
 * section than their paths. Only those of code that has run are turned into rows. Each line and
 * path is as the core would give it. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_LINE_TABLE_H
#define IRGRIND_PLUGIN_SYMBOLS_LINE_TABLE_H

#include "util/names.h"

/* Line 0 and the file `???` stand for unknown. */
typedef struct {
    UInt file; /* a Name's serial */
    UInt line;
} SourceLine;

/* From VG_(malloc), and followed by a NUL. */
typedef struct {
    UChar *start;
    SizeT size;
} Bytes;

typedef struct LineTable LineTable;

/* Takes .debug_line and .debug_line_str. NULL if any program is of another kind, or corrupt. */
LineTable *line_table_create(Bytes programs, Bytes paths);

/* The source of the instruction at a link-time address. */
SourceLine line_table_find(LineTable *table, Addr address);

/* Frees a table in which nothing has been looked up. It may be NULL. */
void line_table_free(LineTable *table);

/* The serial of a file's path, given the folder that it is relative to, which may be empty. */
UInt source_file_serial(const HChar *folder, const HChar *file);

#endif
