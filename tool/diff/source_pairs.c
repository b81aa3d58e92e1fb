#include "diff/source_pairs.h"

#include "diff/line_pairing.h"
#include "profile/code.h"

#include <stdlib.h>

typedef struct FilePair {
    const char *paths[SIDES]; /* the first that each side has for it, or NULL */
    bool is_compared;
    uint32_t *partners;
} FilePair;

static void add_file(SourcePairs *pairs, Side side, const char *file)
{
    uint32_t *const handle = &pairs->handles[side][interned_number(file)];
    if (*handle == NO_ID)
        *handle = paths_add(&pairs->paths, side, file);
}

static void add_files(SourcePairs *pairs, Side side)
{
    const Profile *const profile = pairs->sources[side].profile;
    const size_t count = profile->strings.strings.count;
    pairs->handles[side] = mem_alloc(count, sizeof(uint32_t));
    memset(pairs->handles[side], 0xff, count * sizeof(uint32_t));
    VEC_EACH (position, &profile->positions)
        add_file(pairs, side, position->place.file);
    VEC_EACH (instruction, &profile->instructions)
        add_file(pairs, side, instruction->place.file);
    VEC_EACH (source, &profile->sources)
        add_file(pairs, side, source->path);
}

SourcePairs source_pairs_of(const Diff *diff, bool kept_only)
{
    SourcePairs pairs = {.paths.renames = diff->options.renames};
    for (Side side = 0; side < SIDES; side++) {
        pairs.sources[side] = (Sources){diff->profiles[side], .kept_only = kept_only};
        add_files(&pairs, side);
    }
    paths_pair(&pairs.paths, false);
    pairs.files = mem_alloc(pairs.paths.matches.count, sizeof *pairs.files);
    for (Side side = 0; side < SIDES; side++) {
        const Interner *const strings = &diff->profiles[side]->strings;
        for (size_t i = strings->strings.count; i-- > 0;)
            if (pairs.handles[side][i] != NO_ID)
                pairs.files[paths_id(&pairs.paths, pairs.handles[side][i])].paths[side] =
                    strings->strings.items[i];
    }
    return pairs;
}

void source_pairs_free(SourcePairs *pairs)
{
    for (size_t i = 0; i < pairs->paths.matches.count; i++)
        free(pairs->files[i].partners);
    free(pairs->files);
    for (Side side = 0; side < SIDES; side++) {
        sources_free(&pairs->sources[side]);
        free(pairs->handles[side]);
    }
    paths_free(&pairs->paths);
}

uint32_t source_pairs_id(const SourcePairs *pairs, Side side, const char *file)
{
    return paths_id(&pairs->paths, pairs->handles[side][interned_number(file)]);
}

LineMap source_pairs_map(SourcePairs *pairs, uint32_t id, const char *const objects[SIDES])
{
    FilePair *const file = &pairs->files[id];
    const SourceLines *lines[SIDES];
    for (Side side = 0; side < SIDES; side++)
        if (!file->paths[side] || !objects[side] ||
            !(lines[side] = sources_lines(&pairs->sources[side], objects[side], file->paths[side])))
            return (LineMap){0};
    if (!file->is_compared)
        file->partners = lines_pair(lines);
    file->is_compared = true;
    return (LineMap){file->partners, lines[SIDE_BASE]->count};
}

void source_pairs_show(SourcePairs *pairs, Change *row, Side side, const char *object,
                       InlinedLine line, Interner *strings)
{
    Sources *const sources = &pairs->sources[side];
    const SourceFile *const kept = profile_find_source(sources->profile, line.place.file);
    row->file = intern_string(strings, line.place.file);
    row->project_file = kept ? intern_string(strings, kept->name) : NULL;
    row->inlined = line.inlined ? intern_string(strings, line.inlined) : NULL;
    row->text = sources_text(sources, object, line.place, strings);
}
