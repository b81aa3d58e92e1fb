/* What the files of CMake, Meson or make say about a C++ program, read as text. */
#ifndef IRGRIND_SUITE_INIT_BUILD_FILES_H
#define IRGRIND_SUITE_INIT_BUILD_FILES_H

#include "suite/init/project_files.h"

typedef struct {
    char *target;  /* its name for the build */
    char *path;    /* where the build puts it */
    bool is_guess; /* no build file names the source, so it is called after that */
} Program;

/* The program that `source` is a part of. Free both strings. */
Program build_files_program(ProjectFiles *files, const char *source);

/* A line of shell that builds the targets with optimisation, for free(); NULL if the project has no
 * such files. Options that turn benchmarks on, or with `for_tests` tests, are set. */
char *build_files_command(ProjectFiles *files, const StrVec *targets, bool for_tests);

#endif
