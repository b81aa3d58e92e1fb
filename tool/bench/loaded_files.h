/* The files on which a count depends: those outside the project, such as libraries, and its data.
 */
#ifndef IRGRIND_BENCH_LOADED_FILES_H
#define IRGRIND_BENCH_LOADED_FILES_H

#include "bench/session.h"
#include "os/file_uses.h"
#include "results/results.h"

#include <jansson.h>

/* `known` is an object that keeps digests from one call of either to the next. The benchmark's
 * standard input is a part of its definition, and so left out. */

/* A new object that maps each file outside that its run has read, and each such folder that it has
 * listed, to a digest. */
json_t *loaded_files(const Session *session, const Benchmark *benchmark, const FileUses *uses,
                     json_t *known);

/* For project_data_free. */
ProjectData loaded_data(const Session *session, const Benchmark *benchmark, const FileUses *uses,
                        json_t *known);

#endif
