#include "bench/inlined_copies.h"

#include "diff/normalize.h"
#include "profile/code.h"
#include "profile/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Profile *profile;
    const StrVec *patterns;
    Interner names;    /* as DWARF has them */
    VEC(bool) matches; /* for each of those */
    InlinedCopies copies;
} Search;

/* For free(). */
static char *readable_name(const char *name)
{
    char *const demangled = demangle(name);
    char *const plain = normalize_function(demangled ? demangled : name, NULL);
    free(demangled);
    return plain;
}

static bool is_match(Search *search, const char *name)
{
    const uint32_t number = intern_number(&search->names, name);
    if (number == search->matches.count) {
        char *const readable = readable_name(name);
        bool matches = false;
        VEC_EACH (pattern, search->patterns)
            matches = matches || inlined_name_matches(*pattern, readable);
        VEC_PUSH(&search->matches, matches);
        free(readable);
    }
    return search->matches.items[number];
}

static char *describe(DebugObject *object, InlineId call)
{
    char *const callee = readable_name(debug_inline_function(object, call).name);
    char *const holder = readable_name(debug_inline_holder(object, call));
    const SourceLine site = debug_inline_site(object, call);
    char *const where = site.file ? mem_printf("%s was inlined into %s at %s:%" PRIu32, callee,
                                               holder, basename(site.file), site.line)
                                  : mem_printf("%s was inlined into %s", callee, holder);
    free(holder);
    free(callee);
    return where;
}

/* `copy_of` has, for each InlineId, 1 more than the index of the copy that it is part of, or 0. */
static void add_costs(Search *search, DebugObject *object, const char *path, const size_t *copy_of)
{
    const Profile *const profile = search->profile;
    VEC_EACH (block, &profile->blocks) {
        if (profile->functions.items[block->function].object != path)
            continue;
        uint64_t address = block->place.address;
        for (const char *digit = block->lengths; *digit; address += length_of_digit(*digit++)) {
            const size_t copy = copy_of[debug_inline_at(object, address)];
            if (copy)
                search->copies.items[copy - 1].cost += block->executions;
        }
    }
}

static void search_object(Search *search, DebugObject *object, const char *path)
{
    const InlineId count = debug_inline_count(object);
    size_t *const copy_of = mem_alloc((size_t)count + 1, sizeof *copy_of);
    const size_t before = search->copies.count;
    for (InlineId call = 1; call <= count; call++) {
        copy_of[call] = copy_of[debug_inline_parent(object, call)];
        if (copy_of[call] || !is_match(search, debug_inline_function(object, call).name) ||
            is_match(search, debug_inline_holder(object, call)))
            continue;
        VEC_PUSH(&search->copies, (InlinedCopy){.where = describe(object, call)});
        copy_of[call] = search->copies.count;
    }
    if (search->copies.count > before)
        add_costs(search, object, path, copy_of);
    free(copy_of);
}

static int by_where(const void *left, const void *right)
{
    return strcmp(((const InlinedCopy *)left)->where, ((const InlinedCopy *)right)->where);
}

static void join_alike(InlinedCopies *copies)
{
    VEC_SORT(copies, by_where);
    size_t kept = 0;
    VEC_EACH (copy, copies) {
        if (kept && by_where(&copies->items[kept - 1], copy) == 0) {
            copies->items[kept - 1].cost += copy->cost;
            free(copy->where);
        } else {
            copies->items[kept++] = *copy;
        }
    }
    copies->count = kept;
}

InlinedCopies inlined_copies_find(const Profile *deferred, const StrVec *patterns,
                                  DebugCache *cache, PathMap map)
{
    Search search = {.profile = deferred, .patterns = patterns};
    DebugObjects objects = debug_objects_begin(cache, deferred, map, true);
    VEC_EACH (object, &deferred->objects) {
        const bool is_system =
            starts_with(object->path, "/usr/lib") || starts_with(object->path, "/lib");
        DebugObject *const debug = is_system ? NULL : debug_objects_get(&objects, object->path);
        if (debug)
            search_object(&search, debug, object->path);
    }
    debug_objects_end(&objects);
    interner_free(&search.names);
    free(search.matches.items);
    join_alike(&search.copies);
    return search.copies;
}

void inlined_copies_free(InlinedCopies *copies)
{
    VEC_EACH (copy, copies)
        free(copy->where);
    free(copies->items);
    *copies = (InlinedCopies){0};
}

const InlinedCopy *inlined_copies_missed(const InlinedCopies *collected, const InlinedCopies *whole)
{
    const InlinedCopy *worst = NULL;
    Cost most = 0;
    VEC_EACH (copy, whole) {
        const InlinedCopy *const counted =
            collected->count
                ? bsearch(copy, collected->items, collected->count, sizeof *copy, by_where)
                : NULL;
        const Cost missed = copy->cost - (counted ? counted->cost : 0);
        if (missed > most) {
            most = missed;
            worst = copy;
        }
    }
    return worst;
}
