#include "profile/keep_project.h"

#include "base/file.h"
#include "base/path.h"
#include "profile/builder.h"
#include "profile/code.h"
#include "profile/dwarf/read_code.h"
#include "profile/sources.h"

#include <stdlib.h>

/* What is known of a path. */
typedef struct {
    bool is_located;
    const char *name;      /* from the root; NULL if it lies outside */
    bool is_wanted;        /* of an object */
    bool has_code;         /* of a source file */
    struct timespec built; /* then: the earliest of the objects that have that code */
} Path;

typedef struct {
    Profile *profile;
    const Project *project;
    VEC(Path) paths; /* by interned number */
} Keeper;

/* Links are followed, so that none leads a file from outside into the results. The result is good
 * until the next call. */
static Path *locate(Keeper *keeper, const char *path)
{
    while (keeper->paths.count <= interned_number(path))
        VEC_PUSH(&keeper->paths, (Path){0});
    Path *const known = &keeper->paths.items[interned_number(path)];
    if (known->is_located)
        return known;
    /* Most are the C library's, and absent, which realpath takes several calls to find. */
    char *const whole = path_join(keeper->project->root, path);
    char *const real = file_exists(whole) ? realpath(whole, NULL) : NULL;
    const char *const rest = real ? path_within(keeper->project->root, real) : NULL;
    *known = (Path){true, .name = rest && *rest ? profile_string(keeper->profile, rest + 1) : NULL};
    free(real);
    free(whole);
    return known;
}

static void read_code(Keeper *keeper)
{
    Profile *const profile = keeper->profile;
    VEC_EACH (function, &profile->functions)
        if (locate(keeper, function->object)->name || locate(keeper, function->file)->name)
            locate(keeper, function->object)->is_wanted = true;
    bool *const wanted = mem_alloc(profile->functions.count, sizeof *wanted);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        wanted[id] = locate(keeper, profile->functions.items[id].object)->is_wanted;
    profile_read_fresh_code(profile, wanted, keeper->project->cache, keeper->project->map);
    free(wanted);
}

static void note_code(Keeper *keeper, Place place, struct timespec built)
{
    Path *const file = locate(keeper, place.file);
    if (place.line && (!file->has_code || time_is_after(file->built, built))) {
        file->has_code = true;
        file->built = built;
    }
}

static void find_sources(Keeper *keeper)
{
    const Profile *const profile = keeper->profile;
    struct stat object = {0};
    VEC_EACH (instruction, &profile->instructions) {
        const bool is_first = instruction == profile->instructions.items ||
                              instruction->object != instruction[-1].object;
        if (is_first && stat(instruction->object, &object) != 0)
            object = (struct stat){0};
        note_code(keeper, instruction->place, object.st_ctim);
        if (!is_first && instruction->inlined == instruction[-1].inlined)
            continue;
        for (uint32_t id = instruction->inlined; id != NO_ID;
             id = profile->inlined_calls.items[id].outer)
            note_code(keeper, profile->inlined_calls.items[id].place, object.st_ctim);
    }
}

/* Benchmarks share the copies, since each is named after its text. */
static bool keep_source(const Keeper *keeper, const char *path, const Path *file, Error *error)
{
    char *const original = path_join(keeper->project->root, file->name);
    const SourceBytes source = source_read(original);
    char *const copy = source.bytes && !time_is_after(source.status.st_mtim, file->built)
                           ? source_copy_name(&source)
                           : mem_strdup("");
    char *const target = path_join(keeper->project->folder, copy);
    const bool ok =
        !*copy || file_exists(target) || file_write(target, source.bytes, source.size, error);
    profile_add_source(keeper->profile,
                       (SourceFile){path, file->name, profile_string(keeper->profile, copy)});
    free(target);
    free(copy);
    free(source.bytes);
    free(original);
    return ok;
}

bool profile_keep_project(Profile *profile, const Project *project, Error *error)
{
    Keeper keeper = {.profile = profile, .project = project};
    read_code(&keeper);
    find_sources(&keeper);
    bool ok = true;
    for (size_t i = 0; ok && i < keeper.paths.count; i++) {
        const Path *const file = &keeper.paths.items[i];
        if (file->name && file->has_code)
            ok = keep_source(&keeper, profile->strings.strings.items[i], file, error);
    }
    free(keeper.paths.items);
    return ok;
}
