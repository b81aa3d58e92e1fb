#include "profile/dwarf/read_code.h"

#include "profile/builder.h"
#include "profile/code.h"
#include "profile/dwarf/debug_file.h"

#include <stdlib.h>

/* Of one object. */
typedef struct {
    Profile *profile;
    PathMap map;
    DebugFile file;
    DebugObject *debug;                /* NULL without debug information */
    VEC(uint32_t) calls;               /* by InlineId: its id in the profile, or NO_ID */
    VEC(InlineId) path;                /* room for add_call */
    const char *last_file, *last_copy; /* neighbouring instructions mostly share a file */
} Reader;

static Place place_of(Reader *reader, SourceLine source, const char *otherwise)
{
    if (!source.file)
        return (Place){.file = otherwise};
    if (source.file != reader->last_file) {
        char *const real = path_map_apply(reader->map, source.file);
        reader->last_file = source.file;
        reader->last_copy = profile_string(reader->profile, real);
        free(real);
    }
    return (Place){.file = reader->last_copy, .line = source.line};
}

/* The profile's id of an inlined call, or NO_ID for none. The calls around it are added first. */
static uint32_t add_call(Reader *reader, InlineId call)
{
    Profile *const profile = reader->profile;
    while (reader->calls.count <= call)
        VEC_PUSH(&reader->calls, NO_ID);
    for (; call && reader->calls.items[call] == NO_ID;
         call = debug_inline_parent(reader->debug, call))
        VEC_PUSH(&reader->path, call);
    uint32_t id = reader->calls.items[call];
    while (reader->path.count) {
        call = reader->path.items[--reader->path.count];
        const char *const name = debug_inline_function(reader->debug, call).name;
        const Place place = place_of(reader, debug_inline_site(reader->debug, call),
                                     profile_string(profile, UNKNOWN_NAME));
        id = reader->calls.items[call] = profile_add_inlined_call(
            profile, (InlinedCall){id, profile_demangled(profile, name), place});
    }
    return id;
}

static const char *hex_of(Profile *profile, const unsigned char *bytes, size_t length)
{
    char hex[2 * LONGEST_INSTRUCTION];
    for (size_t i = 0; i < 2 * length; i++)
        hex[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    return intern(&profile->strings, hex, 2 * length);
}

static void read_block(Reader *reader, const Block *block)
{
    const Function *const function = &reader->profile->functions.items[block->function];
    DebugObject *const debug = reader->debug;
    uint64_t address = block->place.address;
    for (const char *digit = block->lengths; *digit; address += length_of_digit(*digit++)) {
        const unsigned length = length_of_digit(*digit);
        const unsigned char *const bytes = debug_file_code(&reader->file, address, length);
        if (!bytes || !length)
            return;
        Instruction instruction = {
            .object = function->object,
            .place = place_of(reader, debug ? debug_line_at(debug, address) : (SourceLine){0},
                              function->file),
            .bytes = hex_of(reader->profile, bytes, length),
        };
        instruction.place.address = address;
        instruction.inlined = add_call(reader, debug ? debug_inline_at(debug, address) : 0);
        profile_add_instruction(reader->profile, instruction);
    }
}

typedef struct {
    const Profile *profile;
    const bool *wanted;
} Choice;

/* Blocks that are to be read go by their object's interned number. */
static uint32_t object_of_block(const void *context, uint32_t id)
{
    const Choice *const choice = context;
    const Block *const block = &choice->profile->blocks.items[id];
    const char *const object = choice->profile->functions.items[block->function].object;
    return choice->wanted[block->function] &&
                   !profile_find_instruction(choice->profile, object, block->place.address)
               ? interned_number(object)
               : NO_ID;
}

static void read_objects(Profile *profile, const bool *wanted, DebugCache *cache, PathMap map,
                         bool is_fresh)
{
    Groups blocks = groups_make(profile->blocks.count, profile->strings.strings.count,
                                object_of_block, &(Choice){profile, wanted});
    DebugObjects objects = debug_objects_begin(cache, profile, (PathMap){0}, is_fresh);
    VEC_EACH (object, &profile->objects) {
        const uint32_t group = interned_number(object->path);
        Reader reader = {.profile = profile, .map = map};
        if (!group_size(&blocks, group) || !profile_build_id(profile, object->path) ||
            (!*object->build_id && !is_fresh) ||
            !debug_file_open_code(&reader.file, object->path, object->build_id))
            continue;
        reader.debug = debug_objects_get(&objects, object->path);
        GROUP_EACH (id, &blocks, group)
            read_block(&reader, &profile->blocks.items[*id]);
        debug_file_close(&reader.file);
        free(reader.calls.items);
        free(reader.path.items);
    }
    debug_objects_end(&objects);
    groups_free(&blocks);
}

void profile_read_code(Profile *profile, const bool *wanted)
{
    DebugCache cache = {0};
    read_objects(profile, wanted, &cache, (PathMap){0}, false);
    debug_cache_free(&cache);
}

void profile_read_fresh_code(Profile *profile, const bool *wanted, DebugCache *cache, PathMap map)
{
    read_objects(profile, wanted, cache, map, true);
}
