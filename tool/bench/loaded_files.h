/* The files outside the project on which a count depends, such as libraries. */
#ifndef IRGRIND_BENCH_LOADED_FILES_H
#define IRGRIND_BENCH_LOADED_FILES_H

#include "bench/session.h"
#include "os/file_uses.h"

#include <jansson.h>

/* A new object that maps each such file that a command with these levers has read, and each such
 * folder that it has listed, to a digest. `known` is an object that keeps digests from one call to
 * the next. */
json_t *loaded_files(const Session *session, Levers levers, const FileUses *uses, json_t *known);

#endif
