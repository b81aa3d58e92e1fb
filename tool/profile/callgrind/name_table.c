#include "profile/callgrind/name_table.h"

#include "profile/callgrind/scan.h"
#include "profile/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

/* Nested ids and mangling both let a few bytes stand for many. */
enum { MAX_EXPANSION = 1000, FREE_EXPANSION = 16 << 20 };

static bool scan_id(const char **cursor, uint64_t *id)
{
    const char *at = *cursor;
    if (*at++ != '(' || !scan_number(&at, id) || *at++ != ')')
        return false;
    *cursor = at;
    return true;
}

/* Ids come in runs, which stay together in memory: only the run's place is scattered. */
static uint64_t hash_id(uint64_t id)
{
    return hash_mix(id / 8, 0) + id % 8;
}

static NameId *find(const Names *names, NameKind kind, uint64_t id)
{
    uint32_t at;
    IndexProbe probe = index_probe(&names->tables[kind].index, hash_id(id));
    while (index_next(&probe, &at))
        if (names->tables[kind].ids.items[at].id == id)
            return &names->tables[kind].ids.items[at];
    return NULL;
}

const char *names_find(const Names *names, NameKind kind, uint64_t id)
{
    const NameId *const known = find(names, kind, id);
    return known ? known->name : NULL;
}

static const char *look_up(const Names *names, NameKind kind, uint64_t id, Error *error)
{
    const char *const name = names_find(names, kind, id);
    if (!name && kind == NAME_OBJECT)
        return intern(names->strings, "", 0); /* early callgrinds left some objects unnamed */
    if (!name)
        error_set(error, "%s id (%" PRIu64 ") is used before any line gives its name",
                  kind == NAME_FILE ? "file" : "function", id);
    return name;
}

void names_define(Names *names, NameKind kind, uint64_t id, const char *name)
{
    uint32_t at;
    INDEX_FIND_OR_APPEND(at, &names->tables[kind].index, &names->tables[kind].ids, hash_id(id),
                         known->id == id, (NameId){.id = id});
    names->tables[kind].ids.items[at].name = name;
}

static bool may_expand(Names *names, size_t given, size_t made, Error *error)
{
    names->bytes_given += given;
    names->bytes_made += made;
    return names->bytes_made <= FREE_EXPANSION + names->bytes_given * MAX_EXPANSION ||
           error_set(error, "the function names expand more than %d-fold, the limit",
                     MAX_EXPANSION);
}

const char *names_function(Names *names, const char *text, Error *error)
{
    char *const plain = names->demangle ? demangle(text) : NULL;
    const size_t given = strlen(text);
    const size_t length = plain ? strlen(plain) : given;
    const char *const name = may_expand(names, given, length, error)
                                 ? intern(names->strings, plain ? plain : text, length)
                                 : NULL;
    free(plain);
    return name;
}

/* Whether the text is like `(6)'2'(0)`, as --compress-mangled writes a calling context. */
static bool is_nested(const char *text)
{
    uint64_t number;
    if (!scan_id(&text, &number))
        return false;
    while (scan_prefix(&text, "'"))
        if (!scan_id(&text, &number) && !scan_number(&text, &number))
            return false;
    return *text == '\0';
}

static const char *expand_nested(Names *names, const char *text, Error *error)
{
    Bytes name = {0};
    bool good = true;
    while (good && *text) {
        const char *const start = text;
        uint64_t id;
        const bool is_id = scan_id(&text, &id);
        const char *const piece = is_id ? look_up(names, NAME_FUNCTION, id, error) : text++;
        const size_t length = is_id && piece ? strlen(piece) : 1;
        good = piece && may_expand(names, (size_t)(text - start), length, error);
        if (good)
            bytes_append(&name, piece, length);
    }
    const char *const interned = good ? intern(names->strings, name.items, name.count) : NULL;
    free(name.items);
    return interned;
}

const char *names_resolve(Names *names, NameKind kind, const char *text, Error *error)
{
    uint64_t id;
    text = skip_blanks(text);
    const bool has_id = scan_id(&text, &id);
    text = skip_blanks(text);
    if (has_id && *text == '\0')
        return look_up(names, kind, id, error);

    const char *name;
    if (kind != NAME_FUNCTION)
        name = intern_string(names->strings, text);
    else if (is_nested(text))
        name = expand_nested(names, text, error);
    else
        name = names_function(names, text, error);
    if (name && has_id)
        names_define(names, kind, id, name);
    return name;
}

void names_free(Names *names)
{
    for (size_t kind = 0; kind < NAME_KINDS; kind++) {
        free(names->tables[kind].ids.items);
        index_free(&names->tables[kind].index);
    }
}
