/* The sizes that the program asked for, by the address of each block that is allocated. */
#ifndef IRGRIND_PLUGIN_COUNT_HEAP_BLOCKS_H
#define IRGRIND_PLUGIN_COUNT_HEAP_BLOCKS_H

#include "util/common.h"

/* Whether heap_blocks_add can take that address without allocating. */
Bool heap_blocks_have_room(Addr block);

/* Notes a block. If it `is_counted`, returns by how much it has raised the peak of the bytes in
 * such blocks. */
SizeT heap_blocks_add(Addr block, SizeT size, Bool is_counted);

/* Forgets a block, and returns its size; 0 if it is not known. It never allocates. */
SizeT heap_blocks_remove(Addr block);

/* Makes the peak 0, and leaves the blocks so far out of it. */
void heap_blocks_restart_peak(void);

#endif
