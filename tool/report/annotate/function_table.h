/* The table of functions, with their callers and callees. */
#ifndef IRGRIND_REPORT_ANNOTATE_FUNCTION_TABLE_H
#define IRGRIND_REPORT_ANNOTATE_FUNCTION_TABLE_H

#include "report/annotate/rows.h"

/* Prints the table, and sets `listed[interned_number(file)]` for the file of each row in it. */
void functions_print(Rows *rows, Columns *columns, const AnnotateOptions *options, bool *listed);

#endif
