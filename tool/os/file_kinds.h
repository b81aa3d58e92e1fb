/* What a file is to a build, as far as its path or first bytes tell. */
#ifndef IRGRIND_OS_FILE_KINDS_H
#define IRGRIND_OS_FILE_KINDS_H

#include "base/strvec.h"

#include <time.h>

/* A date for a file that every build should take to be out of date: 1980, the earliest that zip
 * takes. */
#define LONG_AGO ((struct timespec){315619200, 0})

/* Whether the file has that date. */
bool is_expired(const char *path);

/* What follows the innermost folder of installed packages in `path`, or NULL. */
const char *package_path(const char *path);

/* The length of a library's file name without its version; 0 for any other name. */
size_t library_stem(const char *name);

/* Whether it is in a folder that belongs to the distribution. */
bool is_of_system(const char *path);

/* Whether it is an ELF file or an archive. */
bool is_object_code(const char *path);

/* The names of an archive's members; none if it is no archive. */
StrVec archive_members(const char *path);

/* Whether the name ends as that of a program's source does. */
bool is_source_name(const char *path);

/* Whether it ends as that of a source of machine code does, bar a header. */
bool is_compiled_name(const char *path);

/* Whether the path, as from the top, is that of documentation, or of settings for git or editors.
 */
bool is_for_people(const char *relative);

/* Whether it ends as that of a source or of compiled code does. */
bool is_code_name(const char *path);

/* Whether it ends as that of a source or header of C, C++ or assembly does. */
bool is_c_name(const char *path);

/* Whether it ends as that of a C or C++ header does. */
bool is_header_name(const char *path);

/* Whether the path, as from the top, is one where projects keep their benchmarks. */
bool is_benchmark_name(const char *relative);

/* Whether it is a list of the Python or Node packages to install. */
bool is_package_list(const char *path);

/* Whether it is such a list, or else named as the rules and settings of build tools are. */
bool is_build_file(const char *path);

/* Whether it is git's, Python's or pytest's own record of other files. */
bool is_bookkeeping(const char *path);

#endif
