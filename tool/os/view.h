/* Folders that one command sees at other paths than we do, in a mount namespace of its own. */
#ifndef IRGRIND_OS_VIEW_H
#define IRGRIND_OS_VIEW_H

#include "base/error.h"

/* Where a View's `fixed_root` appears. */
#define FIXED_ROOT_PATH "/srv"

/* Shows `folder` in place of `place`, and `place` at the empty folder `hidden`, which is outside
 * it. */
typedef struct {
    const char *folder, *place, *hidden;
} Substitution;

/* All paths are absolute and free of links. A zeroed View is our own. */
typedef struct {
    const char *fixed_root;
    Substitution substitution;
} View;

/* Gives the calling process the view, and moves it to FIXED_ROOT_PATH if that is a part of it. */
bool view_enter(const View *view, Error *error);

/* Where what the command calls `path` is for us, for free(). */
char *view_real_path(const View *view, const char *path);

/* What the command should call our `path`, if that is in the fixed root; else a copy. For free().
 */
char *view_seen_path(const View *view, const char *path);

/* The same for a `path` that the substitution hides. */
char *view_hidden_path(const View *view, const char *path);

#endif
