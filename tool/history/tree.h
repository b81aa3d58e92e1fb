/* A revision's files, written out and ready to become the workspace's copy. */
#ifndef IRGRIND_HISTORY_TREE_H
#define IRGRIND_HISTORY_TREE_H

#include "history/workspace.h"

#include <time.h>

typedef struct {
    char *path;  /* from the top */
    char *state; /* as from file_state */
    struct timespec time;
} TreeFile;

typedef struct {
    char *folder;        /* where it waits */
    VEC(TreeFile) files; /* by path; as they were written, whatever a build does later */
    StrVec untracked;    /* the working tree's paths that git does not know; sorted */
    StrVec overlaid;     /* the paths that `overlay` changed */
    bool lacks_suite;    /* and has the working tree's */
} Tree;

/* Writes `commit` with the workspace's overlay or, for NULL, the working tree. It gets the working
 * tree's suite file if it has none. Call tree_free either way. */
bool tree_write(Tree *tree, const Workspace *workspace, const char *commit, Error *error);

/* Makes it the workspace's copy, in place of all that the last one left, and adds what is shared.
 * Its files get the times that a checkout would leave: those that are as in `other` have those of
 * `working`, and the rest are new. If the workspace `renews`, all are new, in that order. */
bool tree_install(const Tree *tree, const Tree *other, const Tree *working,
                  const Workspace *workspace, Error *error);

/* The file at `path`, or NULL. */
const TreeFile *tree_find(const Tree *tree, const char *path);

/* Whether `path` is a file of the tree, or a folder with one. */
bool tree_has(const Tree *tree, const char *path);

/* Whether it has a source file anywhere below that folder, which is not the top. */
bool tree_has_sources_in(const Tree *tree, const char *folder);

/* Whether it has a source file whose name is that of `path`, up to the first dot. */
bool tree_has_stem(const Tree *tree, const char *path);

/* The paths that only one of the trees has, or that differ; sorted. */
StrVec tree_differences(const Tree *one, const Tree *other);

/* A digest of all paths and states, for free(). */
char *tree_digest(const Tree *tree);

/* Frees what `tree` holds, but leaves its folder. */
void tree_free(Tree *tree);

#endif
