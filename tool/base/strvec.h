/* A list that owns its strings. A zeroed one is empty. */
#ifndef IRGRIND_BASE_STRVEC_H
#define IRGRIND_BASE_STRVEC_H

#include "base/vec.h"

#include <stdbool.h>

/* Once it has a word, items[count] is NULL, so that `items` serves as an argv or an envp. */
typedef VEC(char *) Words;

/* Appends a word, formatted as by printf. */
void words_add(Words *words, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a copy of `word` unless the list has it. */
void words_add_once(Words *words, const char *word);

/* Appends copies of all of `more`. */
void words_extend(Words *words, const Words *more);

/* Whether one of the words equals `word`. */
bool words_contain(const Words *words, const char *word);

/* The words with `separator` between them, for free(). */
char *words_join(const Words *words, const char *separator);

/* Frees the words and leaves the list empty. */
void words_free(Words *words);

/* The fewest edits that turn `typed`, in any case, into `known`: lower case, of at most 15 bytes.
 */
size_t word_distance(const char *typed, const char *known);

#endif
