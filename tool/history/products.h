/* What a build makes outside its tree, or is given ready made, where it outlasts one side. Nothing
 * of one side's may pass for the other's. */
#ifndef IRGRIND_HISTORY_PRODUCTS_H
#define IRGRIND_HISTORY_PRODUCTS_H

#include "history/review.h"

/* For a side that was not traced: takes the compiled code outside that its benchmarks used, and
 * that is newer than `start`, to be of its making. */
void products_infer(Review *side, struct timespec start);

/* Makes all that the side wrote outside since `start` look out of date to the next build: it is
 * dated long ago or, if it is CMake's record of the copy's settings, removed. */
void products_expire(const Review *side, time_t start);

/* Warns if the side has installed packages outside its copy. */
void products_warn_of_packages(const Review *side, const char *title);

/* Code outside the copy that `side` read without making it, but that `other` made; or NULL. */
const char *products_find_borrowed(const Review *side, const Review *other, bool only_counted);

/* Any file outside that the side read as an earlier side's build left it, in this run or another,
 * bar those of tools' caches; or NULL. */
const char *products_find_reused(const Review *side);

/* A folder outside in which the side's build wrote code, for free(); or NULL. */
char *products_find_folder(const Review *side);

/* A program outside that the side's benchmarks ran, when its build only found that to be up to date
 * and made nothing else that they use; or NULL. Of which sources it was made is not known. */
const char *products_find_unmade(const Review *side);

/* An object file outside, named after one of the project's sources, that the side's build linked as
 * it found it although a file of the build's own has changed, as a makefile's flags may; or NULL.
 */
const char *products_find_old_object(const Review *side);

/* A file of a package outside that the side's benchmarks used and it did not install; or NULL.
 * Unless `installer` is NULL, one that that side did install. */
const char *products_find_package(const Review *side, const Review *installer);

/* The files outside that the side's benchmarks or their setups have written, and that are there
 * now. */
StrVec products_left_by_benchmarks(const Review *side);

/* One of those, of the other side's, that a benchmark of `side` read as it was; or NULL. */
const char *products_find_inherited(const Review *side, const StrVec *left);

/* For the side that goes first: fails if a benchmark has read what those of an earlier run left
 * outside. Call before products_expire. */
bool products_check_state(const Review *side, Error *error);

/* Fails if the side has run what `other`, which came before it, made or installed. `left` is what
 * the benchmarks of that left outside. */
bool products_check_own(const Review *side, const char *title, const Review *other,
                        const char *other_title, const StrVec *left, Error *error);

#endif
