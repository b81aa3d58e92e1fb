/* Whole files and folders. Every error names the path. */
#ifndef IRGRIND_BASE_FILE_H
#define IRGRIND_BASE_FILE_H

#include "base/error.h"
#include "base/strvec.h"

#include <stdio.h>
#include <time.h>

/* Replaces `path` with the `size` bytes at `data`, as an Output does. */
bool file_write(const char *path, const void *data, size_t size, Error *error);

/* The contents of a file or pipe of at most `limit` bytes, with a terminator after them, for
 * free(). Stores their length in `size` unless that is NULL. */
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* A stream for reading `path`, if that is a regular file; else NULL. Opening a pipe could block. */
FILE *file_open_regular(const char *path);

/* Makes the new file `to` like `from`: a regular file with its permissions, or a symbolic link. It
 * gets the same modification time. */
bool file_copy(const char *from, const char *to, Error *error);

/* Now, by the clock that dates files. It lags the usual one by up to a tick. */
struct timespec file_time_now(void);

/* The order of two times, as qsort wants it. */
int file_time_compare(struct timespec a, struct timespec b);

/* Sets the modification time of `path`, following no link. */
bool file_set_time(const char *path, struct timespec time, Error *error);

/* Whether `path` is a folder or a link to one. */
bool file_is_folder(const char *path);

/* Whether `path` is a regular file or a link to one. */
bool file_is_regular(const char *path);

/* Whether there is something at `path`, if only a link that leads nowhere. */
bool file_exists(const char *path);

/* Whether `folder` has something called `name`. */
bool file_is_in(const char *folder, const char *name);

/* Fails if the disk that holds `folder` is all but full. This explains the failure of a program
 * that had no room to say why. */
bool file_check_space(const char *folder, Error *error);

/* The same for $TMPDIR, with the remedy. */
bool file_check_temporary_space(Error *error);

/* Whether writing one path would replace the other: they are one regular file, or one new name. */
bool file_is_same(const char *a, const char *b);

/* Appends the names in `folder`, in an order in which 9 comes before 10. */
bool file_list(const char *folder, StrVec *names, Error *error);

/* Makes a folder and its missing parents, as `mkdir -p` does. */
bool file_make_folders(const char *path, Error *error);

/* Makes the folders between `top` and `path`, which is within it, replacing any file or link in the
 * way. What is then written at `path` cannot land outside `top`. */
bool file_make_real_parents(const char *top, const char *path, Error *error);

/* $TMPDIR, or else /tmp. */
const char *file_temporary_root(void);

/* Makes a new private folder under $TMPDIR. Returns its absolute path, for free(). */
char *file_make_temporary_folder(Error *error);

/* Removes `path` and all below it, read-only folders included, following no link. A path that does
 * not exist is no error. */
bool file_remove_tree(const char *path, Error *error);

/* Removes all that is in `folder`, but what is called `spared`, unless that is NULL. */
bool file_empty_folder(const char *folder, const char *spared, Error *error);

#endif
