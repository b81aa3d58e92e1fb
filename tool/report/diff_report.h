/* The report of `irgrind diff`. */
#ifndef IRGRIND_REPORT_DIFF_REPORT_H
#define IRGRIND_REPORT_DIFF_REPORT_H

#include "diff/function_detail.h"
#include "render/document.h"

/* Writes the totals, then the functions that changed; or, unless `details` is NULL, those. A table
 * has at most `limit` rows, unless that is 0. */
void diff_report_write(Document *document, const Diff *diff, const Details *details, size_t limit);

#endif
