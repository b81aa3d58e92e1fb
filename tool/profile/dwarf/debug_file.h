/* Finds the file that holds an object's DWARF, on this machine only. */
#ifndef IRGRIND_PROFILE_DWARF_DEBUG_FILE_H
#define IRGRIND_PROFILE_DWARF_DEBUG_FILE_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    Dwarf *dwarf;
    Elf *elf;
    char *path;
    struct stat status;
} DebugFile;

/* Looks in the object at `path`, under its build id in /usr/lib/debug, and where its debug link
 * leads. A file counts only if it has that `build_id`, which is hex or "". Holds no descriptor.
 * After success, call debug_file_close. */
bool debug_file_open(DebugFile *file, const char *path, const char *build_id);

/* The same for the object itself, whose DWARF is not read. */
bool debug_file_open_code(DebugFile *file, const char *path, const char *build_id);

/* The `size` bytes that such an object loads at a link-time address, or NULL. */
const unsigned char *debug_file_code(const DebugFile *file, uint64_t address, size_t size);

/* Whether the file has been replaced or written to, and so must not be read further. */
bool debug_file_changed(const DebugFile *file);

/* Releases the file, and every string and entry that came from it. */
void debug_file_close(DebugFile *file);

/* The build id of the object at `path`, as hex or "", for free(). */
char *debug_build_id(const char *path);

#endif
