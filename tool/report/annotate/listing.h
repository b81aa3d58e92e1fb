/* Source files, with the costs and calls of their lines. */
#ifndef IRGRIND_REPORT_ANNOTATE_LISTING_H
#define IRGRIND_REPORT_ANNOTATE_LISTING_H

#include "report/annotate/rows.h"

/* Prints the files that the options name and, if they ask for it, those marked in `listed` (see
 * functions_print); then the ones not found, and the sum of the lines printed. */
void listings_print(Rows *rows, Columns *columns, const AnnotateOptions *options,
                    const bool *listed);

#endif
