/* Nearly all of a large results.json is its `costs` strings, which Jansson would lex a byte at a
 * time. This takes them past it. */
#ifndef IRGRIND_RESULTS_BULK_H
#define IRGRIND_RESULTS_BULK_H

#include <jansson.h>

/* What json_loads gives with JSON_REJECT_DUPLICATES, errors included. */
json_t *bulk_load_json(const char *text, json_error_t *problem);

#endif
