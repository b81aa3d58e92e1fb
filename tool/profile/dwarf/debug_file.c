/* libdwfl would do this search too, but it may ask a debuginfod server. */
#include "profile/dwarf/debug_file.h"

#include "base/path.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

/* What a candidate must match: the build id, or for an object without one, its link's checksum. */
typedef struct {
    const char *build_id;
    const GElf_Word *checksum;
} Identity;

static char *build_id_of(Elf *elf)
{
    const void *id = NULL;
    const ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    char *const hex = mem_alloc(size > 0 ? (size_t)size + 1 : 1, 2);
    for (ssize_t i = 0; i < size; i++)
        sprintf(hex + 2 * i, "%02x", ((const unsigned char *)id)[i]);
    return hex;
}

char *debug_build_id(const char *path)
{
    elf_version(EV_CURRENT);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return mem_strdup("");
    Elf *const elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    char *const hex = build_id_of(elf);
    elf_end(elf);
    close(descriptor);
    return hex;
}

static bool has_build_id(Elf *elf, const char *expected)
{
    char *const hex = build_id_of(elf);
    const bool same = strcmp(hex, expected) == 0;
    free(hex);
    return same;
}

static bool matches(Elf *elf, Identity identity)
{
    if (elf_kind(elf) != ELF_K_ELF || !has_build_id(elf, identity.build_id))
        return false;
    if (*identity.build_id || !identity.checksum)
        return true;
    size_t size = 0;
    const char *const bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == *identity.checksum;
}

/* libdw inflates every section that it knows as it begins, but passes over those with no bits.
 * Returns whether there are line tables. */
static bool hide_unused_sections(Elf *elf)
{
    static const char *const unused[] = {"debug_loc", "debug_frame", "debug_mac", "debug_pub"};
    size_t names;
    bool has_lines = false;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *const name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || header.sh_type == SHT_NOBITS)
            continue;
        has_lines |= strstr(name, "debug_line") != NULL;
        header.sh_type = SHT_NOBITS;
        for (size_t i = 0; i < COUNT_OF(unused); i++)
            if (strstr(name, unused[i]))
                gelf_update_shdr(section, &header);
    }
    return has_lines;
}

/* Leaves `file->elf` open if the file matches, even without DWARF. Takes `path`. */
static void examine(DebugFile *file, char *path, Identity identity, bool wants_dwarf)
{
    *file = (DebugFile){.path = path};
    if (stat(path, &file->status) != 0 || !S_ISREG(file->status.st_mode))
        return;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    Elf *const elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (matches(elf, identity)) {
        file->elf = elf;
        if (wants_dwarf && hide_unused_sections(elf))
            file->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        elf_cntl(elf, ELF_C_FDDONE);
    } else {
        elf_end(elf);
    }
    close(descriptor);
}

static bool try_path(DebugFile *file, char *path, Identity identity)
{
    examine(file, path, identity, true);
    if (!file->dwarf)
        debug_file_close(file);
    return file->dwarf != NULL;
}

static bool try_build_id(DebugFile *file, const char *id)
{
    return strlen(id) > 2 && !id[strspn(id, "0123456789abcdef")] &&
           try_path(file, mem_printf(DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2),
                    (Identity){id, NULL});
}

static bool try_link(DebugFile *file, const DebugFile *object, const char *build_id)
{
    GElf_Word checksum;
    const char *const name = object->elf ? dwelf_elf_gnu_debuglink(object->elf, &checksum) : NULL;
    if (!name)
        return false;
    const Identity identity = {build_id, &checksum};
    char *const folder = path_parent(object->path);
    const bool found = try_path(file, path_join(folder, name), identity) ||
                       try_path(file, mem_printf("%s/.debug/%s", folder, name), identity) ||
                       try_path(file, mem_printf(DEBUG_ROOT "%s/%s", folder, name), identity);
    free(folder);
    return found;
}

bool debug_file_open(DebugFile *file, const char *path, const char *build_id)
{
    elf_version(EV_CURRENT);
    examine(file, mem_strdup(path), (Identity){build_id, NULL}, true);
    if (file->dwarf)
        return true;
    DebugFile object = *file;
    *file = (DebugFile){0};
    const bool found = try_build_id(file, build_id) || try_link(file, &object, build_id);
    debug_file_close(&object);
    return found;
}

bool debug_file_open_code(DebugFile *file, const char *path, const char *build_id)
{
    elf_version(EV_CURRENT);
    examine(file, mem_strdup(path), (Identity){build_id, NULL}, false);
    if (file->elf)
        return true;
    debug_file_close(file);
    return false;
}

const unsigned char *debug_file_code(const DebugFile *file, uint64_t address, size_t size)
{
    size_t length;
    const unsigned char *const bytes = (const unsigned char *)elf_rawfile(file->elf, &length);
    GElf_Phdr segment;
    for (int i = 0; bytes && gelf_getphdr(file->elf, i, &segment); i++) {
        const uint64_t offset = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && offset < segment.p_filesz &&
            size <= segment.p_filesz - offset && segment.p_offset <= length &&
            segment.p_filesz <= length - segment.p_offset)
            return bytes + segment.p_offset + offset;
    }
    return NULL;
}

bool debug_file_changed(const DebugFile *file)
{
    const struct stat *const then = &file->status;
    struct stat now;
    return stat(file->path, &now) != 0 || now.st_dev != then->st_dev ||
           now.st_ino != then->st_ino || now.st_size != then->st_size ||
           now.st_ctim.tv_sec != then->st_ctim.tv_sec ||
           now.st_ctim.tv_nsec != then->st_ctim.tv_nsec;
}

void debug_file_close(DebugFile *file)
{
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    free(file->path);
    *file = (DebugFile){0};
}
