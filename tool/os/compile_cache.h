/* What compilers made, kept between builds under all that they used. Losing any of it costs only
 * time. */
#ifndef IRGRIND_OS_COMPILE_CACHE_H
#define IRGRIND_OS_COMPILE_CACHE_H

#include "base/intern.h"
#include "os/file_uses.h"

#include <sys/stat.h>

typedef struct {
    const char *path; /* absolute, as the compiler spelt it */
    Use use;          /* of what was there before: USE_LOOK, USE_READ or USE_LIST */
    char *state;      /* of that */
    bool is_written;
} CompileFile;

/* One run of a compiler, with the programs that it starts. Start with `key`. */
typedef struct {
    uint64_t key; /* of all that it was given, files aside */
    VEC(CompileFile) files;
    Interner paths;
    Interner records;     /* its part of the audit log */
    bool is_unrepeatable; /* it did what the cache cannot do again in its place */
} Compile;

typedef struct {
    struct stat status;
    char *state;
} KnownFile;

/* Start with `folder`. It lasts as long as the tracer's process. */
typedef struct {
    const char *folder;
    Interner paths;
    VEC(KnownFile) known; /* for each of `paths`, so that each is read once */
} CompileCache;

/* Whether the text has one of the macros by which a compiler's output depends on the time. */
bool has_time_macro(const char *text);

/* Notes that the compiler is about to use the file so. */
void compile_use(Compile *compile, CompileCache *cache, const char *path, Use use);

/* Stores one that has just succeeded, unless it is unrepeatable or its inputs changed meanwhile. */
void compile_cache_put(CompileCache *cache, const Compile *compile);

/* Looks for a stored run with that key, whose every input is as it was. If there is one, writes its
 * outputs and fills `records`. */
bool compile_cache_replay(CompileCache *cache, Compile *compile);

/* Frees what `compile` holds. */
void compile_free(Compile *compile);

/* Drops what has gone unused the longest, until the cache in `folder` is within its size. */
void compile_cache_trim(const char *folder);

#endif
