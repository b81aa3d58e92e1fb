/* The report of `irgrind diff`. */
#ifndef IRGRIND_REPORT_DIFF_REPORT_H
#define IRGRIND_REPORT_DIFF_REPORT_H

#include "diff/function_detail.h"
#include "render/table.h"

#define COMPARISON_JSON_FORMAT 1

typedef enum { COMPARISON_TEXT, COMPARISON_MARKDOWN, COMPARISON_JSON } ComparisonFormat;

typedef struct {
    ComparisonFormat format;
    size_t limit;      /* rows in each table; 0 for all */
    Terminal terminal; /* a width of 0 keeps names whole in Markdown too */
} ComparisonStyle;

/* Writes the totals, then the functions that changed; or, unless `details` is NULL, those. */
void comparison_write(const Diff *diff, const Details *details, ComparisonStyle style, FILE *out);

#endif
