/* Growable arrays of any type. A zeroed VEC is empty; free(vec.items) releases it. The macros may
 * evaluate `vec` more than once. */
#ifndef IRGRIND_BASE_VEC_H
#define IRGRIND_BASE_VEC_H

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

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

/* The order of two numbers, as qsort wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort, which must not be given the NULL of an empty vector. */
#define VEC_SORT(vec, compare) \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

/* Sorts items that have `calls` and a `cost`, and adds up those that compare equal. */
#define VEC_SORT_AND_SUM(vec, compare)                                       \
    do {                                                                     \
        VEC_SORT(vec, compare);                                              \
        size_t kept_ = 0;                                                    \
        VEC_EACH (item_, vec) {                                              \
            if (!kept_ || (compare)(&(vec)->items[kept_ - 1], item_) != 0) { \
                (vec)->items[kept_++] = *item_;                              \
            } else {                                                         \
                (vec)->items[kept_ - 1].calls += item_->calls;               \
                (vec)->items[kept_ - 1].cost += item_->cost;                 \
            }                                                                \
        }                                                                    \
        (vec)->count = kept_;                                                \
    } while (0)

/* Sets `at` to the first index below `count` for which `is_before`, an expression in `at`, is
 * false; or to `count`. It must be true up to some index, and false from there on. */
#define BINARY_SEARCH(at, count, is_before)                                               \
    for (size_t low_ = 0, high_ = (count); ((at) = low_ + (high_ - low_) / 2) < high_;) { \
        if (is_before)                                                                    \
            low_ = (at) + 1;                                                              \
        else                                                                              \
            high_ = (at);                                                                 \
    }

/* The work of VEC_RESERVE: returns `items`, moved if it must grow to hold `needed`. */
static inline void *vec_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    const size_t grown = *capacity + *capacity / 2 + 8;
    *capacity = grown > needed ? grown : needed;
    return mem_resize(items, *capacity, size);
}

/* Appends `length` bytes, and a terminator that is not counted. */
static inline void bytes_append(Bytes *bytes, const char *text, size_t length)
{
    VEC_RESERVE(bytes, length + 1);
    memcpy(bytes->items + bytes->count, text, length);
    bytes->count += length;
    bytes->items[bytes->count] = '\0';
}

#endif
