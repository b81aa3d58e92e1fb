#include "history/leftovers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file_kinds.h"

/* Compiled code is dated so that it is made anew, and a list of dependencies is made with it. */
static bool is_of_compiler(const Review *candidate, const char *relative, Use use)
{
    char *const original = path_join(candidate->workspace->checkout.top, relative);
    const bool is_so = is_object_code(original) || (use & USE_WRITE && ends_with(relative, ".d"));
    free(original);
    return is_so;
}

StrVec leftovers_suspected(const Review *candidate)
{
    StrVec paths = {0};
    VEC_EACH (path, &candidate->tree->untracked) {
        const Use use = review_use_of(candidate, &candidate->all, *path);
        if (use & USE_READ && !is_bookkeeping(*path) && !is_of_compiler(candidate, *path, use))
            strvec_add(&paths, "%s", *path);
    }
    return paths;
}

/* A stamp is only looked at. What an untraced build has used is not known. */
static bool was_taken(const Review *candidate, const char *relative)
{
    const Use use = review_use_of(candidate, &candidate->all, relative);
    const bool was_read = use & USE_READ_FIRST || (use & USE_READ && !(use & USE_WRITE));
    return (was_read || use == USE_LOOK || (!use && candidate->untraced)) &&
           !is_bookkeeping(relative) && !is_of_compiler(candidate, relative, use);
}

const char *leftovers_find(const Review *candidate, const char *relative)
{
    const StrVec *const untracked = &candidate->tree->untracked;
    if (!is_header_name(relative))
        return strvec_contains_sorted(untracked, relative) && was_taken(candidate, relative)
                   ? relative
                   : NULL;
    /* One in another folder may come first in the compiler's search. */
    for (size_t i = 0; i < untracked->count; i++) {
        const char *const path = untracked->items[i];
        if (strcmp(basename(path), basename(relative)) == 0 && was_taken(candidate, path))
            return path;
    }
    return NULL;
}

/* `made` may be NULL. */
static void add_leftover(StrVec *found, const Review *candidate, const char *made)
{
    const char *const leftover = made ? leftovers_find(candidate, made) : NULL;
    if (leftover)
        strvec_add_once(found, leftover);
}

bool leftovers_check(const Review *candidate, const Review *base, const char *title, Error *error)
{
    StrVec found = {0};
    VEC_EACH (file, &base->all.list)
        add_leftover(&found, candidate, review_added(base, file->path));
    /* The log may lack some, as it does all of an untraced build's. */
    VEC_EACH (path, &candidate->tree->untracked) {
        char *const copy = path_join(base->workspace->tree, *path);
        if (file_exists(copy) && !tree_find(base->tree, *path))
            add_leftover(&found, candidate, *path);
        free(copy);
    }
    const size_t count = found.count;
    if (count)
        error_set(error,
                  "the working tree used %s as an earlier build left it, but %s made its own",
                  found.items[0], title);
    if (count > 1)
        error_append(error, ", and so for %zu more", count - 1);
    strvec_free(&found);
    return !count || error_append(error, ". Remove such files, or have git ignore them; `git add` "
                                         "one that is a source now");
}
