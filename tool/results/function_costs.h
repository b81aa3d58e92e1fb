/* The function names that all benchmarks of a Results share, for its reader and writer. */
#ifndef IRGRIND_RESULTS_FUNCTION_COSTS_H
#define IRGRIND_RESULTS_FUNCTION_COSTS_H

#include "results/results.h"

#include <jansson.h>

/* Fills the empty table of `results` from the list "functions" of results.json. */
bool costs_read_table(Results *results, const json_t *list, Error *error);

/* That list, as a new reference. */
json_t *costs_write_table(const Results *results);

/* Frees a table, which may be NULL. */
void costs_free_table(FunctionTable *table);

#endif
