/* Keeps one copy of each string, so that equal strings are equal pointers. */
#ifndef IRGRIND_BASE_INTERN_H
#define IRGRIND_BASE_INTERN_H

#include "base/index.h"
#include "base/vec.h"

/* A zeroed Interner is empty. */
typedef struct {
    VEC(const char *) strings; /* in order of arrival */
    Index index;
    VEC(char *) chunks;
    char *spare;
    size_t spare_size;
} Interner;

/* The one terminated copy of the `length` bytes at `text`. It lives as long as the interner. */
const char *intern(Interner *interner, const char *text, size_t length);

/* The same for a terminated string. */
const char *intern_string(Interner *interner, const char *text);

/* Where a string that intern() returned stands in `strings`: a dense key for side tables. */
uint32_t interned_number(const char *interned);

/* The number of the terminated `text`. It is the previous count of strings if `text` is new. */
uint32_t intern_number(Interner *interner, const char *text);

/* Releases every string and leaves the interner empty. */
void interner_free(Interner *interner);

#endif
