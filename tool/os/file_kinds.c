#include "os/file_kinds.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/text.h"

#include <ar.h>
#include <ctype.h>
#include <fcntl.h>
#include <libelf.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_expired(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_mtime == LONG_AGO.tv_sec;
}

const char *package_path(const char *path)
{
    static const char *const folders[] = {"/site-packages/", "/dist-packages/", "/node_modules/"};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        for (const char *at = rest ? rest : path; (at = strstr(at, folders[i])); at++)
            rest = at + strlen(folders[i]);
    return rest;
}

/* As in name-1.0-SNAPSHOT.jar. */
static size_t jar_stem(const char *name)
{
    for (const char *dash = name; (dash = strchr(dash, '-')); dash++)
        if (isdigit((unsigned char)dash[1]))
            return (size_t)(dash - name);
    return strlen(name) - strlen(".jar");
}

size_t library_stem(const char *name)
{
    if (ends_with(name, ".jar"))
        return jar_stem(name);
    const char *const suffix = strstr(name, ".so");
    if (suffix && (!suffix[3] || suffix[3] == '.'))
        return (size_t)(suffix - name);
    return starts_with(name, "lib") && ends_with(name, ".a") ? strlen(name) - strlen(".a") : 0;
}

bool is_of_system(const char *path)
{
    return (starts_with(path, "/usr/") && !starts_with(path, "/usr/local/")) ||
           starts_with(path, "/lib") || starts_with(path, "/bin/");
}

bool is_object_code(const char *path)
{
    char start[SARMAG + 1] = "";
    FILE *const file = file_open_regular(path);
    const bool has_start = file && fread(start, SARMAG, 1, file) == 1;
    if (file)
        fclose(file);
    return has_start && (starts_with(start, ELFMAG) || starts_with(start, ARMAG));
}

/* A thin archive has only a table of its members' paths. libelf does not read that. */
static void add_thin_members(StrVec *members, const char *path)
{
    Error unreadable;
    size_t size = 0;
    char *const contents = file_read(path, SIZE_MAX / 2, &size, &unreadable);
    const char *const header =
        contents && starts_with(contents, "!<thin>\n")
            ? memmem(contents, size, "//              ", sizeof((struct ar_hdr){0}).ar_name)
            : NULL;
    if (header && header + sizeof(struct ar_hdr) < contents + size)
        strvec_split(members, header + sizeof(struct ar_hdr), "/\n");
    free(contents);
}

StrVec archive_members(const char *path)
{
    StrVec members = {0};
    elf_version(EV_CURRENT);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return members;
    Elf *const archive = elf_begin(descriptor, ELF_C_READ, NULL);
    Elf_Cmd next = elf_kind(archive) == ELF_K_AR ? ELF_C_READ : ELF_C_NULL;
    if (next == ELF_C_NULL)
        add_thin_members(&members, path);
    for (Elf *member; (member = elf_begin(descriptor, next, archive)); elf_end(member)) {
        const Elf_Arhdr *const header = elf_getarhdr(member);
        if (header && header->ar_name)
            strvec_add(&members, "%s", header->ar_name);
        next = elf_next(member);
    }
    elf_end(archive);
    close(descriptor);
    return members;
}

/* `suffixes` has a space on each side of each. */
static bool has_suffix_among(const char *path, const char *suffixes)
{
    const char *const dot = strrchr(basename(path), '.');
    char *const spaced = mem_printf(" %s ", dot ? dot + 1 : "");
    const bool has_one = strstr(suffixes, spaced);
    free(spaced);
    return has_one;
}

bool is_header_name(const char *path)
{
    return has_suffix_among(path, " h hh hpp ");
}

bool is_c_name(const char *path)
{
    return is_header_name(path) || has_suffix_among(path, " c cc cpp cxx s S ");
}

bool is_compiled_name(const char *path)
{
    return (is_c_name(path) && !is_header_name(path)) || has_suffix_among(path, " rs go zig ");
}

bool is_source_name(const char *path)
{
    return is_c_name(path) ||
           has_suffix_among(
               path, " rs go zig py pyx js mjs cjs ts lua rb pl pm php sh awk tcl R jl java ");
}

bool is_for_people(const char *relative)
{
    static const char *const globs[] = {"README*",  "LICEN?E*", "COPYING*", "CHANGE*",      "NEWS*",
                                        "AUTHORS*", ".git*",    ".clang*",  ".editorconfig"};
    return !is_source_name(relative) &&
           (has_suffix_among(relative, " md rst adoc png jpg svg pdf ") ||
            starts_with(relative, ".git") || starts_with(relative, "docs/") ||
            glob_match_any(globs, COUNT_OF(globs), basename(relative)));
}

bool is_code_name(const char *path)
{
    return is_source_name(path) || library_stem(basename(path)) ||
           has_suffix_among(path, " o class dll exe luac pyc pyz wasm ");
}

bool is_benchmark_name(const char *relative)
{
    return strcasestr(relative, "bench") || ends_with(relative, "_test.go");
}

bool is_package_list(const char *path)
{
    static const char *const globs[] = {
        "*requirements*", "*constraints*.txt", "*pyproject.toml", "*setup.py", "*setup.cfg",
        "*Pipfile",       "*environment.y*ml", "*package.json",   "*.lock",    "*-lock.*"};
    return glob_match_any(globs, COUNT_OF(globs), path);
}

bool is_build_file(const char *path)
{
    static const char *const globs[] = {
        "*akefile*", "CMake*",    "configure*", "meson*",     "go.mod",  "go.sum",     "Cargo.*",
        "BUILD*",    "tsconfig*", "pom.xml",    "pytest.ini", "tox.ini", "pyvenv.cfg", ".*"};
    return is_package_list(path) || strstr(path, ".cargo/") ||
           has_suffix_among(path, " mk am cmake ninja gradle bzl ") ||
           glob_match_any(globs, COUNT_OF(globs), basename(path));
}

bool is_bookkeeping(const char *path)
{
    return strstr(path, "/.git/") || ends_with(path, "/.git") || strstr(path, "/__pycache__") ||
           strstr(path, "/.pytest_cache");
}
