/* Growable arrays of any type. A zeroed VEC is empty; free(vec.items) releases it. The macros may
 * evaluate `vec` more than once. */
#ifndef IRGRIND_BASE_VEC_H
#define IRGRIND_BASE_VEC_H

#include "base/memory.h"

#define VEC(type)        \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

typedef VEC(char) Bytes;

/* Makes room for `extra` more items. Pointers into the vector may not survive it. */
#define VEC_RESERVE(vec, extra)                                                         \
    ((vec)->items = vec_reserve((vec)->items, &(vec)->capacity, (vec)->count + (extra), \
                                sizeof *(vec)->items))

/* Appends a value, which may be a compound literal. It must not read or change `vec`. */
#define VEC_PUSH(vec, ...) (VEC_RESERVE(vec, 1), (vec)->items[(vec)->count++] = (__VA_ARGS__))

/* Loops with `item` pointing at each item in turn. The body must not grow `vec`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator. */
#define VEC_EACH(item, vec)                              \
    for (__typeof__(&*(vec)->items) item = (vec)->items; \
         (vec)->count && item != (vec)->items + (vec)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The work of VEC_RESERVE: returns `items`, moved if it must grow to hold `needed`. */
static inline void *vec_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    const size_t grown = *capacity + *capacity / 2 + 8;
    *capacity = grown > needed ? grown : needed;
    return mem_resize(items, *capacity, size);
}

#endif
