#include "profile/sources.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "profile/code.h"
#include "profile/dwarf/debug_file.h"

#include <stdlib.h>

enum { MAX_SOURCE_SIZE = 32 << 20, LONGEST_TEXT = 200 };

/* A source file or an object. */
typedef struct KnownFile {
    bool is_usable;
    struct timespec
        time; /* when the source last changed; or the latest that an object's may have */
    char *text;
    SourceLines lines;
} KnownFile;

SourceBytes source_read(const char *path)
{
    SourceBytes source = {0};
    Error ignored;
    /* Files in /proc claim to be regular and empty, and some never end. */
    if (stat(path, &source.status) == 0 && S_ISREG(source.status.st_mode) &&
        source.status.st_size > 0 && source.status.st_size <= MAX_SOURCE_SIZE)
        source.bytes = file_read(path, MAX_SOURCE_SIZE, &source.size, &ignored);
    if (source.bytes && stat(path, &source.status) != 0) {
        free(source.bytes);
        source.bytes = NULL;
    }
    return source;
}

char *source_copy_name(const SourceBytes *source)
{
    char *const digest = digest_bytes(source->bytes, source->size);
    char *const name = mem_printf("%s-%zu" SOURCE_SUFFIX, strchr(digest, ':') + 1, source->size);
    free(digest);
    return name;
}

static SourceBytes read_if_same(const char *path, const char *copy)
{
    SourceBytes source = source_read(path);
    char *const name = source.bytes ? source_copy_name(&source) : NULL;
    if (name && strcmp(name, copy) != 0) {
        free(source.bytes);
        source.bytes = NULL;
    }
    free(name);
    return source;
}

SourceBytes source_read_kept(const Profile *profile, const SourceFile *kept)
{
    char *const folder = path_parent(profile->parts.items[0].path);
    char *const path = path_join(folder, kept->copy);
    const SourceBytes source = read_if_same(path, kept->copy);
    free(path);
    free(folder);
    return source.bytes ? source : read_if_same(kept->path, kept->copy);
}

/* As compilers count them: a line ends in LF, CRLF or CR. */
static void split_lines(KnownFile *file, size_t size)
{
    const char *const end = file->text + size;
    char *line = file->text + prefix_length(file->text, "\xef\xbb\xbf");
    for (char *at = line; at < end; at++) {
        if (*at != '\n' && *at != '\r')
            continue;
        const bool is_pair = at[0] == '\r' && at[1] == '\n';
        *at = '\0';
        VEC_PUSH(&file->lines, line);
        at += is_pair;
        line = at + 1;
    }
    if (line < end)
        VEC_PUSH(&file->lines, line);
}

static void examine_source(KnownFile *file, const Profile *profile, const char *path)
{
    const SourceFile *const kept = profile_find_source(profile, path);
    const SourceBytes source = kept ? source_read_kept(profile, kept) : source_read(path);
    /* Unlike the modification time, this also shows that an older file was put in its place. */
    *file = (KnownFile){source.bytes != NULL, source.status.st_ctim, .text = source.bytes};
    if (file->text)
        split_lines(file, source.size);
}

static void examine_object(KnownFile *file, const Profile *profile, const char *path)
{
    const char *const build_id = profile_build_id(profile, path);
    DebugFile object;
    if (!build_id || !*build_id || !debug_file_open_code(&object, path, build_id))
        return;
    *file = (KnownFile){true, .time = object.status.st_mtim};
    debug_file_close(&object);
    VEC_EACH (part, &profile->parts) {
        struct stat status;
        if (stat(part->path, &status) == 0 && time_is_after(file->time, status.st_mtim))
            file->time = status.st_mtim;
    }
}

static const KnownFile *known_file(Sources *sources, const char *path,
                                   void (*examine)(KnownFile *, const Profile *, const char *))
{
    while (sources->known.count <= interned_number(path))
        VEC_PUSH(&sources->known, NULL);
    KnownFile **const file = &sources->known.items[interned_number(path)];
    if (!*file) {
        *file = mem_alloc(1, sizeof **file);
        examine(*file, sources->profile, path);
    }
    return *file;
}

const SourceLines *sources_lines(Sources *sources, const char *object, const char *path)
{
    const KnownFile *built = NULL;
    if (!profile_find_source(sources->profile, path) &&
        (sources->kept_only || !(built = known_file(sources, object, examine_object))->is_usable))
        return NULL;
    const KnownFile *const file = known_file(sources, path, examine_source);
    return file->text && !(built && time_is_after(file->time, built->time)) ? &file->lines : NULL;
}

const char *sources_text(Sources *sources, const char *object, Place place, Interner *strings)
{
    const SourceLines *const lines = place.line ? sources_lines(sources, object, place.file) : NULL;
    if (!lines || place.line > lines->count)
        return NULL;
    const char *const whole = lines->items[place.line - 1];
    const char *const start = whole + strspn(whole, " \t");
    size_t length = strnlen(start, LONGEST_TEXT);
    while (length && (start[length] & 0xc0) == 0x80)
        length--;
    char *const cut = mem_printf("%.*s%s", (int)length, start, start[length] ? "…" : "");
    StrVec words = {0};
    strvec_split(&words, cut, " \t");
    char *const joined = strvec_join_and_free(&words, " ");
    const char *const text = intern_string(strings, joined);
    free(joined);
    free(cut);
    return text;
}

void sources_free(Sources *sources)
{
    VEC_EACH (file, &sources->known) {
        if (*file) {
            free((*file)->text);
            free((*file)->lines.items);
        }
        free(*file);
    }
    free(sources->known.items);
}
