/* What the writers of JSON share. */
#ifndef IRGRIND_BASE_JSON_H
#define IRGRIND_BASE_JSON_H

#include "base/error.h"
#include "base/strvec.h"

#include <jansson.h>
#include <stdio.h>

/* A new array of the words, each as escape_json gives it. */
json_t *strvec_json(const StrVec *words);

/* Writes `value`, indented, and a newline; then releases it. The caller checks `out` for errors. */
void json_write_and_free(json_t *value, FILE *out);

/* The same to the file `path`, which is replaced in one step. */
bool json_save_and_free(json_t *value, const char *path, Error *error);

#endif
