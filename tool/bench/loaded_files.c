#include "bench/loaded_files.h"

#include "base/digest.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "os/file_kinds.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A program may map a file, and touch only a few pages of it. */
enum { MAX_DIGESTED_SIZE = 1 << 30 };

static bool is_outside(const Session *session, const char *path)
{
    return !path_within(session->root, path) && !path_within(session->scratch, path) &&
           !path_within(session->install.library, path);
}

static bool is_data(const Session *session, const char *path)
{
    return path_below(session->root, path) && !path_within(session->scratch, path) &&
           !package_path(path) && !is_build_file(path) && !is_bookkeeping(path) &&
           !is_code_name(path) && file_is_regular(path) && !is_object_code(path);
}

static bool is_input(const FileUse *file, Levers levers)
{
    if (levers & LEVER_LOADER && strcmp(file->path, LOADER_CACHE) == 0)
        return false;
    return file->use & (USE_READ | USE_LIST) &&
           !(file->use & (USE_WRITE | USE_APPEND | USE_REMOVE));
}

static char *digest_names(const char *folder)
{
    StrVec names = {0};
    Error unreadable;
    return file_list(folder, &names, &unreadable) ? digest_words_and_free(&names, "/") : NULL;
}

/* A new reference, or NULL if there is nothing to read. */
static json_t *digest_of(const FileUse *file, const struct stat *status, json_t *known)
{
    char *const version =
        mem_printf("%ju %ju %jd.%ld", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                   (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    if (!json_object_get(known, version)) {
        char *const digest = S_ISDIR(status->st_mode) ? digest_names(file->path)
                             : status->st_size > MAX_DIGESTED_SIZE
                                 ? mem_printf("size:%jx", (uintmax_t)status->st_size)
                                 : digest_file(file->path);
        json_object_set_new(known, version, json_string(digest));
        free(digest);
    }
    json_t *const digest = json_incref(json_object_get(known, version));
    free(version);
    return digest;
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const FileUse *)left)->path, ((const FileUse *)right)->path);
}

typedef VEC(FileUse) Inputs;

static Inputs inputs_of(const Session *session, const Benchmark *benchmark, const FileUses *uses,
                        bool (*is_wanted)(const Session *session, const char *path))
{
    char *const written = suite_input(session->suite, benchmark);
    char *const input = written ? realpath(written, NULL) : NULL;
    Inputs inputs = {0};
    VEC_EACH (file, &uses->list)
        if (is_input(file, benchmark->levers & session->allowed) &&
            !(input && strcmp(file->path, input) == 0) && is_wanted(session, file->path))
            VEC_PUSH(&inputs, *file);
    VEC_SORT(&inputs, by_path);
    free(input);
    free(written);
    return inputs;
}

ProjectData loaded_data(const Session *session, const Benchmark *benchmark, const FileUses *uses,
                        json_t *known)
{
    Inputs inputs = inputs_of(session, benchmark, uses, is_data);
    ProjectData data = {0};
    StrVec digests = {0};
    off_t most = -1;
    VEC_EACH (file, &inputs) {
        struct stat status;
        if (file->use & USE_RUN || stat(file->path, &status) != 0)
            continue;
        json_t *const digest = digest_of(file, &status, known);
        strvec_add(&digests, "%s", digest ? json_string_value(digest) : "");
        json_decref(digest);
        data.bytes += status.st_size;
        if (status.st_size > most) {
            most = status.st_size;
            free(data.largest);
            data.largest = mem_strdup(path_below(session->root, file->path));
        }
    }
    VEC_SORT(&digests, compare_strings);
    data.digest = digest_words_and_free(&digests, " ");
    free(inputs.items);
    return data;
}

json_t *loaded_files(const Session *session, const Benchmark *benchmark, const FileUses *uses,
                     json_t *known)
{
    Inputs inputs = inputs_of(session, benchmark, uses, is_outside);
    json_t *const loaded = json_object();
    VEC_EACH (file, &inputs) {
        struct stat status;
        if (stat(file->path, &status) != 0 || (S_ISDIR(status.st_mode) && !(file->use & USE_LIST)))
            continue;
        char *const name = path_join(file->path, "");
        json_t *const key = escape_json(S_ISDIR(status.st_mode) ? name : file->path);
        json_object_set_new(loaded, json_string_value(key), digest_of(file, &status, known));
        json_decref(key);
        free(name);
    }
    free(inputs.items);
    return loaded;
}
