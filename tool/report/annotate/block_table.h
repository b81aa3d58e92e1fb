/* The table of basic blocks. */
#ifndef IRGRIND_REPORT_ANNOTATE_BLOCK_TABLE_H
#define IRGRIND_REPORT_ANNOTATE_BLOCK_TABLE_H

#include "report/annotate/rows.h"

/* Prints the hottest blocks, down to the threshold of the page's first sort key. The profile must
 * have blocks and the event Ir. */
void blocks_print(Rows *rows, const Columns *page);

#endif
