#include "history/leftovers.h"

#include "base/file.h"
#include "history/file_kinds.h"

bool leftovers_was_taken(const Review *candidate, const char *relative)
{
    if (!strvec_contains_sorted(&candidate->tree->untracked, relative) || is_bookkeeping(relative))
        return false;
    /* A stamp is only looked at. What an untraced build has used is not known. */
    const Use use = review_use_of(candidate, &candidate->all, relative);
    return use & USE_READ_FIRST || use == USE_LOOK || (!use && candidate->untraced);
}

static bool is_made(const Review *base, const char *relative)
{
    char *const path = file_join(base->workspace->tree, relative);
    const bool made =
        !tree_find(base->tree, relative) && (file_exists(path) || review_has_written(base, path));
    free(path);
    return made;
}

bool leftovers_check(const Review *candidate, const Review *base, const char *title, Error *error)
{
    const char *first = NULL;
    size_t others = 0;
    VEC_EACH (path, &candidate->tree->untracked) {
        if (leftovers_was_taken(candidate, *path) && is_made(base, *path)) {
            others += first != NULL;
            first = first ? first : *path;
        }
    }
    if (!first)
        return true;
    error_set(error, "the working tree used %s as an earlier build left it, but %s made its own",
              first, title);
    if (others)
        error_append(error, ", and so for %zu more", others);
    return error_append(error, ". Remove such files, or have git ignore them; `git add` one that "
                               "is a source now");
}
