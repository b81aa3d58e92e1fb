/* What the core reads of an object's DWARF. Left to itself it reads all, which is most of a short
 * run, and gives up on kinds that are newer than it. So it reads unwind tables only once it has a
 * stack trace to print, and leaves to line_table.h the lines of separate debug files, which are
 * large and little used. This takes private symbols, without which the core does as it likes. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_CORE_DWARF_H
#define IRGRIND_PLUGIN_SYMBOLS_CORE_DWARF_H

#include "symbols/line_table.h"

/* The lines that the core has left to us for the object at `path`, or NULL. Never freed. */
LineTable *core_dwarf_take_lines(const Name *path);

/* The debug file whose symbols it has left to us for that object, or NULL. It leaves only the C
 * library's, under --defer-lines: reading those its way takes a tenth of a short benchmark. */
const Name *core_dwarf_unread_symbols(const Name *path);

/* Whether the DWARF of the object at `path` was hidden from the core, which could not read it. */
Bool core_dwarf_is_hidden(const Name *path);

#endif
