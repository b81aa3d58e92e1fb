/* The format's name compression: `(7) text` defines an id, and `(7)` uses it. */
#ifndef IRGRIND_PROFILE_CALLGRIND_NAME_TABLE_H
#define IRGRIND_PROFILE_CALLGRIND_NAME_TABLE_H

#include "base/error.h"
#include "base/intern.h"

typedef enum { NAME_OBJECT, NAME_FILE, NAME_FUNCTION, NAME_KINDS } NameKind;

typedef struct {
    uint64_t id;
    const char *name;
} NameId;

/* Start with `(Names){.strings = ..., .demangle = ...}`. */
typedef struct {
    Interner *strings;
    bool demangle;
    uint64_t bytes_given; /* function names, as written and as expanded */
    uint64_t bytes_made;
    struct {
        VEC(NameId) ids;
        Index index;
    } tables[NAME_KINDS];
} Names;

/* The interned name that `text`, the value of a line such as `fn=`, stands for; or NULL. */
const char *names_resolve(Names *names, NameKind kind, const char *text, Error *error);

/* The same for a function's name that is spelt out. */
const char *names_function(Names *names, const char *text, Error *error);

/* Gives an id an interned name, and finds it again (or NULL). */
void names_define(Names *names, NameKind kind, uint64_t id, const char *name);
const char *names_find(const Names *names, NameKind kind, uint64_t id);

/* Forgets the ids. */
void names_free(Names *names);

#endif
