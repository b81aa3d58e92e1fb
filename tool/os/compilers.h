/* Spares a traced build the runs of a C or C++ compiler that the compile cache has. The build
 * itself starts from nothing, so that no rule of its own can keep an old product. A run is the same
 * if its arguments, variables, folder and every file that it used or looked for are. */
#ifndef IRGRIND_OS_COMPILERS_H
#define IRGRIND_OS_COMPILERS_H

#include "base/strvec.h"
#include "os/compile_cache.h"

#include <sys/types.h>

#define COMPILER_NAMES "cc", "c++", "gcc", "g++", "clang", "clang++"

typedef struct {
    size_t started, replayed;
} CompileCounts;

/* What a Launch gives. */
typedef struct {
    const char *folder; /* of the cache, as the command sees it */
    uint64_t machine;   /* a hash of all else that may decide what a compiler makes */
    bool (*is_irrelevant)(const char *variable);
    CompileCounts *counts; /* in memory that forked processes share */
} CompileReuse;

typedef struct RunningCompile RunningCompile;

/* The compilers under way in one build. Start with `reuse`, and the folder of `cache`. */
typedef struct {
    const CompileReuse *reuse;
    CompileCache cache;
    VEC(RunningCompile *) running;
} Compilers;

/* Whether the program has that name, with or without a target and a version, as in
 * x86_64-linux-gnu-gcc-12. */
bool is_program(const char *path, const char *name);

/* Each of the following is for a process that the tracer has stopped. */

/* It has just started a program. If that is a compiler whose outputs have now been written from the
 * cache, appends that run's audit records to `records`. */
void compilers_on_exec(Compilers *compilers, pid_t pid, StrVec *records);

/* Whether it is such a compiler, and so should exit with status 0 at once. */
bool compilers_is_replayed(const Compilers *compilers, pid_t pid);

/* It is a new process or thread, and has not run yet. */
void compilers_on_start(Compilers *compilers, pid_t pid);

/* It is about to do what the audit record says. */
void compilers_on_record(Compilers *compilers, pid_t pid, const char *record);

/* It is about to read or write the descriptor. */
void compilers_on_stream(Compilers *compilers, pid_t pid, int descriptor);

/* It is about to exit with status 0, and its parent has not been told. */
void compilers_on_success(Compilers *compilers, pid_t pid);

/* It is gone. */
void compilers_on_end(Compilers *compilers, pid_t pid);

/* Whether it is the first process of a compiler's run. */
bool compilers_is_driver(const Compilers *compilers, pid_t pid);

#endif
