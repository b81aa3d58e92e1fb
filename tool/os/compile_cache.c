/* FOLDER/KEY/RUN holds a manifest, and the outputs by their number in that. The manifest's entries
 * are each a kind's letter and a name, a NUL, a state and a NUL. */
#include "os/compile_cache.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file_state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define MANIFEST "manifest"
#define MAX_BYTES (INT64_C(1) << 30)

/* Enough for both sides of a gate, and for the commits that a bisection closes in on. */
enum { MAX_RUNS_PER_KEY = 8 };

typedef enum {
    ENTRY_LOOKED = 'l',
    ENTRY_READ = 'r',
    ENTRY_LISTED = 'd',
    ENTRY_OUTPUT = 'o',
    ENTRY_RECORD = 'a',
} EntryKind;

/* The states of files. */

static bool is_untouched(const struct stat *then, const struct stat *now)
{
    return then->st_dev == now->st_dev && then->st_ino == now->st_ino &&
           file_time_compare(then->st_ctim, now->st_ctim) == 0;
}

/* A file may change again within the tick that dates it, so only an older one is remembered. */
static char *state_of_contents(CompileCache *cache, const char *path, const struct stat *status)
{
    const uint32_t id = intern_number(&cache->paths, path);
    if (id == cache->known.count)
        VEC_PUSH(&cache->known, (KnownFile){0});
    KnownFile *const known = &cache->known.items[id];
    if (known->state && is_untouched(&known->status, status))
        return mem_strdup(known->state);
    const bool is_settled = status->st_ctime + 2 < time(NULL);
    char *const state = file_state(path, USE_READ);
    free(known->state);
    *known = (KnownFile){*status, is_settled ? mem_strdup(state) : NULL};
    return state;
}

/* Of a link, it includes that of the file behind it. */
static char *state_of(CompileCache *cache, const char *path, Use use)
{
    struct stat status;
    const bool exists = lstat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && use == USE_READ)
        return state_of_contents(cache, path, &status);
    char *const own = file_state(path, use);
    char *const target = exists && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    if (!target)
        return own;
    char *const behind = state_of(cache, target, use);
    char *const state = mem_printf("%s %s", own, behind);
    free(behind);
    free(target);
    free(own);
    return state;
}

static bool still_holds(CompileCache *cache, const char *path, Use use, const char *state)
{
    char *const now = state_of(cache, path, use);
    const bool holds = strcmp(now, state) == 0;
    free(now);
    return holds;
}

/* Recording. */

static void use_folder_of(Compile *compile, CompileCache *cache, const char *path)
{
    char *const folder = path_parent(path);
    compile_use(compile, cache, folder, USE_LOOK);
    free(folder);
}

void compile_use(Compile *compile, CompileCache *cache, const char *path, Use use)
{
    const bool writes = use & (USE_WRITE | USE_REMOVE);
    const Use input = use & USE_READ ? USE_READ : use & USE_LIST ? USE_LIST : USE_LOOK;
    if (writes)
        use_folder_of(compile, cache, path);
    const uint32_t id = intern_number(&compile->paths, path);
    if (id == compile->files.count)
        VEC_PUSH(&compile->files, (CompileFile){.path = compile->paths.strings.items[id]});
    CompileFile *const file = &compile->files.items[id];
    /* The bits rise with what a use can learn. */
    if (!file->is_written && input > file->use) {
        free(file->state);
        file->state = state_of(cache, path, file->use = input);
    }
    compile->is_unrepeatable |= use & USE_APPEND || (writes && starts_with(file->state, "link"));
    file->is_written |= writes;
}

/* A binary file ends at its first NUL. */
static bool mentions_time(const char *path)
{
    FILE *const file = file_open_regular(path);
    char *text = NULL;
    size_t capacity = 0;
    const bool found = file && getdelim(&text, &capacity, '\0', file) > 0 && has_time_macro(text);
    if (file)
        fclose(file);
    free(text);
    return found;
}

bool has_time_macro(const char *text)
{
    return strstr(text, "__DATE__") || strstr(text, "__TIME__") || strstr(text, "__TIMESTAMP__");
}

/* Clang's precompiled headers and modules hold their sources' times. */
static bool is_repeatable(CompileCache *cache, const CompileFile *file)
{
    if (!file->is_written)
        return still_holds(cache, file->path, file->use, file->state) &&
               !(file->use == USE_READ && mentions_time(file->path));
    struct stat status;
    if (lstat(file->path, &status) != 0)
        return strcmp(file->state, FILE_MISSING) == 0;
    return S_ISREG(status.st_mode) && !ends_with(file->path, ".pch") &&
           !ends_with(file->path, ".gch") && !ends_with(file->path, ".pcm");
}

static void add_entry(Bytes *manifest, EntryKind kind, const char *name, const char *state)
{
    bytes_append(manifest, &(char){(char)kind}, 1);
    bytes_append(manifest, name, strlen(name) + 1);
    bytes_append(manifest, state, strlen(state) + 1);
}

static bool add_output(Bytes *manifest, const char *run, size_t number, const char *path)
{
    Error full;
    char *const copy = mem_printf("%s/%zu", run, number);
    const bool copied = file_copy(path, copy, &full);
    char *const state = file_state(copy, USE_READ);
    add_entry(manifest, ENTRY_OUTPUT, path, state);
    free(state);
    free(copy);
    return copied;
}

/* The manifest comes last, and without it the run is not used. */
static bool write_run(const Compile *compile, const char *run)
{
    Bytes manifest = {0};
    VEC_EACH (file, &compile->files)
        add_entry(&manifest,
                  file->use == USE_READ   ? ENTRY_READ
                  : file->use == USE_LIST ? ENTRY_LISTED
                                          : ENTRY_LOOKED,
                  file->path, file->state);
    bool ok = true;
    size_t outputs = 0;
    VEC_EACH (file, &compile->files)
        if (ok && file->is_written && file_exists(file->path))
            ok = add_output(&manifest, run, outputs++, file->path);
    VEC_EACH (record, &compile->records.strings)
        add_entry(&manifest, ENTRY_RECORD, *record, "");
    Error full;
    char *const path = path_join(run, MANIFEST);
    ok = ok && outputs && digest_save(path, &manifest, &full);
    free(path);
    free(manifest.items);
    return ok;
}

/* Folders by their last use. */

typedef struct {
    char *path;
    struct timespec used;
} Dated;

typedef VEC(Dated) DatedList;

static int latest_first(const void *left, const void *right)
{
    return file_time_compare(((const Dated *)right)->used, ((const Dated *)left)->used);
}

/* Adds what is in `folder`, and sorts the list. */
static void add_dated(DatedList *list, const char *folder)
{
    StrVec names = {0};
    Error absent;
    file_list(folder, &names, &absent);
    VEC_EACH (name, &names) {
        char *const path = path_join(folder, *name);
        struct stat status = {0};
        lstat(path, &status);
        VEC_PUSH(list, (Dated){path, status.st_mtim});
    }
    strvec_free(&names);
    VEC_SORT(list, latest_first);
}

static void free_dated(DatedList *list)
{
    VEC_EACH (item, list)
        free(item->path);
    free(list->items);
}

/* Frees the list, and removes the folders after the first `kept`. */
static void keep_first(DatedList *list, size_t kept)
{
    Error ignored;
    for (size_t i = kept; i < list->count; i++)
        file_remove_tree(list->items[i].path, &ignored);
    free_dated(list);
}

static char *folder_of_key(const CompileCache *cache, uint64_t key)
{
    return mem_printf("%s/%016" PRIx64, cache->folder, key);
}

void compile_cache_put(CompileCache *cache, const Compile *compile)
{
    bool ok = !compile->is_unrepeatable;
    VEC_EACH (file, &compile->files)
        ok = ok && is_repeatable(cache, file);
    if (!ok)
        return;
    char *const folder = folder_of_key(cache, compile->key), *const run =
                                                                 path_join(folder, "XXXXXX");
    Error ignored;
    if (file_make_folders(folder, &ignored) && mkdtemp(run) && !write_run(compile, run))
        file_remove_tree(run, &ignored);
    DatedList runs = {0};
    add_dated(&runs, folder);
    keep_first(&runs, MAX_RUNS_PER_KEY);
    rmdir(folder); /* if that is empty */
    free(run);
    free(folder);
}

/* Replaying. */

/* A compiler takes long enough for its outputs to be newer than all that was there. */
static void wait_for_next_tick(struct timespec start)
{
    while (file_time_compare(file_time_now(), start) == 0)
        usleep(100);
}

static bool restore(const char *copy, const char *path)
{
    Error failed;
    unlink(path);
    return file_copy(copy, path, &failed) && utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static bool replay_run(CompileCache *cache, Compile *compile, const char *run,
                       struct timespec start)
{
    char *const path = path_join(run, MANIFEST);
    Bytes manifest = {0};
    StrVec copies = {0}, outputs = {0};
    Interner records = {0};
    bool ok = digest_load(path, &manifest);
    for (size_t at = 0; ok && at < manifest.count;) {
        const EntryKind kind = (EntryKind)manifest.items[at];
        const char *const name = manifest.items + at + 1, *const state = name + strlen(name) + 1;
        at += strlen(name) + strlen(state) + 3;
        if (kind == ENTRY_RECORD) {
            intern_string(&records, name);
        } else if (kind == ENTRY_OUTPUT) {
            strvec_add(&copies, "%s/%zu", run, outputs.count);
            strvec_add(&outputs, "%s", name);
            ok = still_holds(cache, copies.items[copies.count - 1], USE_READ, state);
        } else {
            const Use use = kind == ENTRY_READ     ? USE_READ
                            : kind == ENTRY_LISTED ? USE_LIST
                                                   : USE_LOOK;
            ok = still_holds(cache, name, use, state);
        }
    }
    if (ok)
        wait_for_next_tick(start);
    for (size_t i = 0; ok && i < outputs.count; i++)
        ok = restore(copies.items[i], outputs.items[i]);
    if (ok) {
        compile->records = records;
        utimensat(AT_FDCWD, run, NULL, 0);
    } else {
        interner_free(&records);
    }
    strvec_free(&outputs);
    strvec_free(&copies);
    free(manifest.items);
    free(path);
    return ok;
}

bool compile_cache_replay(CompileCache *cache, Compile *compile)
{
    const struct timespec start = file_time_now();
    char *const folder = folder_of_key(cache, compile->key);
    DatedList runs = {0};
    add_dated(&runs, folder);
    bool replayed = false;
    VEC_EACH (run, &runs)
        replayed = replayed || replay_run(cache, compile, run->path, start);
    if (replayed)
        utimensat(AT_FDCWD, folder, NULL, 0);
    free_dated(&runs);
    free(folder);
    return replayed;
}

void compile_free(Compile *compile)
{
    VEC_EACH (file, &compile->files)
        free(file->state);
    free(compile->files.items);
    interner_free(&compile->paths);
    interner_free(&compile->records);
}

static int64_t size_on_disk(const char *path)
{
    struct stat status = {0};
    DatedList inner = {0};
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_dated(&inner, path);
    int64_t size = status.st_blocks * 512;
    VEC_EACH (item, &inner)
        size += size_on_disk(item->path);
    free_dated(&inner);
    return size;
}

void compile_cache_trim(const char *folder)
{
    DatedList keys = {0};
    add_dated(&keys, folder);
    size_t kept = 0;
    for (int64_t size = 0; kept < keys.count; kept++)
        if ((size += size_on_disk(keys.items[kept].path)) > MAX_BYTES)
            break;
    keep_first(&keys, kept);
}
