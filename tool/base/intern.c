#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024 };

/* Stands, unaligned, in front of each string. */
typedef struct {
    uint32_t number;
    uint32_t length;
} Prefix;

static Prefix prefix_of(const char *interned)
{
    Prefix prefix;
    memcpy(&prefix, interned - sizeof prefix, sizeof prefix);
    return prefix;
}

static char *take_space(Interner *interner, size_t size)
{
    if (size > interner->spare_size) {
        interner->spare_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        interner->spare = mem_resize(NULL, interner->spare_size, 1);
        VEC_PUSH(&interner->chunks, interner->spare);
    }
    char *const space = interner->spare;
    interner->spare += size;
    interner->spare_size -= size;
    return space;
}

const char *intern(Interner *interner, const char *text, size_t length)
{
    const uint64_t hash = hash_bytes(text, length);
    uint32_t number;
    for (IndexProbe probe = index_probe(&interner->index, hash); index_next(&probe, &number);) {
        const char *const known = interner->strings.items[number];
        if (prefix_of(known).length == length && memcmp(known, text, length) == 0)
            return known;
    }
    if (length > UINT32_MAX)
        mem_exhausted();
    const Prefix prefix = {index_add(&interner->index, hash, interner->strings.count),
                           (uint32_t)length};
    char *const copy = take_space(interner, sizeof prefix + length + 1) + sizeof prefix;
    memcpy(copy - sizeof prefix, &prefix, sizeof prefix);
    memcpy(copy, text, length);
    copy[length] = '\0';
    VEC_PUSH(&interner->strings, copy);
    return copy;
}

const char *intern_string(Interner *interner, const char *text)
{
    return intern(interner, text, strlen(text));
}

uint32_t interned_number(const char *interned)
{
    return prefix_of(interned).number;
}

uint32_t intern_number(Interner *interner, const char *text)
{
    return interned_number(intern_string(interner, text));
}

void interner_free(Interner *interner)
{
    VEC_EACH (chunk, &interner->chunks)
        free(*chunk);
    free(interner->chunks.items);
    free(interner->strings.items);
    index_free(&interner->index);
    *interner = (Interner){0};
}
