/* Source lines. They come from the core, or from line_table.h where core_dwarf.h says so. For what
 * neither can read the plugin runs a helper that has libdw, which protocol/line_helper.h describes.
 */
#ifndef IRGRIND_PLUGIN_SYMBOLS_LINES_H
#define IRGRIND_PLUGIN_SYMBOLS_LINES_H

#include "symbols/objects.h"

/* Notes that the line of `offset` will be wanted, so that one run of the helper finds many. */
void lines_expect(Object *object, Addr offset);

/* The source of the instruction at `offset`. Ask before the object is unmapped. */
SourceLine lines_find(Object *object, Addr offset);

#endif
