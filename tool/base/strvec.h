/* A list that owns its strings. A zeroed one is empty. */
#ifndef IRGRIND_BASE_STRVEC_H
#define IRGRIND_BASE_STRVEC_H

#include "base/vec.h"

#include <stdbool.h>

/* Once it has a word, items[count] is NULL, so that `items` serves as an argv or an envp. */
typedef VEC(char *) StrVec;

/* A list that only borrows `word`, for reading. It lasts to the end of the enclosing block. */
#define STRVEC_OF_ONE(word) (&(const StrVec){(char *[]){(char *)(word), NULL}, 1, 2})

/* Appends a word, formatted as by printf. */
void strvec_add(StrVec *words, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a copy of `word` unless the list has it. */
void strvec_add_once(StrVec *words, const char *word);

/* Appends copies of all of `more`. */
void strvec_extend(StrVec *words, const StrVec *more);

/* A new list with copies of all of `words`. */
static inline StrVec strvec_copy(const StrVec *words)
{
    StrVec copy = {0};
    strvec_extend(&copy, words);
    return copy;
}

/* Appends copies of the strings in `list`, which ends with NULL. */
void strvec_add_list(StrVec *words, const char *const *list);

/* The same for the arguments. */
#define STRVEC_ADD_ALL(words, ...) strvec_add_list(words, (const char *const[]){__VA_ARGS__, NULL})

/* Appends the pieces of `text` that runs of the bytes in `separators` divide. NULL has none. */
void strvec_split(StrVec *words, const char *text, const char *separators);

/* Appends the strings that lie one after another in `size` bytes. A NUL must follow the last. */
void strvec_split_at_nuls(StrVec *words, const char *bytes, size_t size);

/* Whether one of the words equals `word`. */
bool strvec_contains(const StrVec *words, const char *word);

/* The same, quickly, for words that compare_strings has sorted. */
bool strvec_contains_sorted(const StrVec *words, const char *word);

/* The words with `separator` between them, for free(). */
char *strvec_join(const StrVec *words, const char *separator);

/* strvec_join, then strvec_free. */
char *strvec_join_and_free(StrVec *words, const char *separator);

/* "a, b, and 3 more": at most `most` of the words, and how many are left; for free(). */
char *strvec_list_some(const StrVec *words, size_t most);

/* Frees the words and leaves the list empty. */
void strvec_free(StrVec *words);

/* strcmp, for sorting an array of strings. */
int compare_strings(const void *left, const void *right);

#endif
