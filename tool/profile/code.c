#include "profile/code.h"

#include "profile/builder_state.h"

uint32_t profile_add_inlined_call(Profile *profile, InlinedCall call)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &profile->keys->index[KEY_INLINED_CALL], &profile->inlined_calls,
                         hash_mix(hash_mix(call.outer, call.place.line), (uintptr_t)call.name),
                         known->outer == call.outer && known->name == call.name &&
                             known->place.file == call.place.file &&
                             known->place.line == call.place.line,
                         call);
    return id;
}

const Instruction *profile_find_instruction(const Profile *profile, const char *object,
                                            uint64_t address)
{
    IndexProbe probe =
        index_probe(&profile->keys->index[KEY_INSTRUCTION], hash_mix((uintptr_t)object, address));
    for (uint32_t id; index_next(&probe, &id);) {
        const Instruction *const known = &profile->instructions.items[id];
        if (known->object == object && known->place.address == address)
            return known;
    }
    return NULL;
}

void profile_add_instruction(Profile *profile, Instruction instruction)
{
    if (profile_find_instruction(profile, instruction.object, instruction.place.address))
        return;
    index_add(&profile->keys->index[KEY_INSTRUCTION],
              hash_mix((uintptr_t)instruction.object, instruction.place.address),
              profile->instructions.count);
    VEC_PUSH(&profile->instructions, instruction);
}

const SourceFile *profile_find_source(const Profile *profile, const char *path)
{
    IndexProbe probe = index_probe(&profile->keys->index[KEY_SOURCE], hash_mix((uintptr_t)path, 0));
    for (uint32_t id; index_next(&probe, &id);)
        if (profile->sources.items[id].path == path)
            return &profile->sources.items[id];
    return NULL;
}

void profile_add_source(Profile *profile, SourceFile source)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &profile->keys->index[KEY_SOURCE], &profile->sources,
                         hash_mix((uintptr_t)source.path, 0), known->path == source.path, source);
    if (profile->sources.items[id].copy != source.copy)
        profile->sources.items[id].copy = intern_string(&profile->strings, "");
}

const char *profile_build_id(const Profile *profile, const char *object)
{
    const char *build_id = NULL;
    VEC_EACH (known, &profile->objects) {
        if (known->path == object && build_id)
            return NULL;
        if (known->path == object)
            build_id = known->build_id;
    }
    return build_id;
}

bool error_no_blocks(Error *error, const Profile *profile)
{
    return error_set(error,
                     "%s has no basic blocks; record them with `irgrind run`, or with "
                     "--tool=irgrind --dump-blocks=yes",
                     profile->parts.items[0].path);
}

bool block_instructions(Instructions *instructions, const Profile *profile, const Block *block)
{
    const char *const object = profile->functions.items[block->function].object;
    uint64_t address = block->place.address;
    instructions->count = 0;
    for (const char *digit = block->lengths; *digit; digit++) {
        const Instruction *const instruction = profile_find_instruction(profile, object, address);
        address += length_of_digit(*digit);
        if (!instruction || instruction_end(instruction) != address) {
            instructions->count = 0;
            break;
        }
        VEC_PUSH(instructions, instruction);
    }
    return instructions->count > 0;
}
