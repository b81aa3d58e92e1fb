#include "base/strvec.h"

#include <stdlib.h>
#include <string.h>

void strvec_add(StrVec *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const word = mem_vprintf(format, arguments);
    va_end(arguments);
    VEC_RESERVE(words, 2);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void strvec_add_once(StrVec *words, const char *word)
{
    if (!strvec_contains(words, word))
        strvec_add(words, "%s", word);
}

void strvec_extend(StrVec *words, const StrVec *more)
{
    VEC_EACH (word, more)
        strvec_add(words, "%s", *word);
}

void strvec_add_list(StrVec *words, const char *const *list)
{
    for (; *list; list++)
        strvec_add(words, "%s", *list);
}

void strvec_split(StrVec *words, const char *text, const char *separators)
{
    for (size_t length; text && *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        strvec_add(words, "%.*s", (int)length, text);
    }
}

void strvec_split_at_nuls(StrVec *words, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
        strvec_add(words, "%s", bytes + at);
}

bool strvec_contains(const StrVec *words, const char *word)
{
    VEC_EACH (other, words)
        if (strcmp(*other, word) == 0)
            return true;
    return false;
}

bool strvec_contains_sorted(const StrVec *words, const char *word)
{
    return words->count && bsearch(&word, words->items, words->count, sizeof word, compare_strings);
}

char *strvec_join(const StrVec *words, const char *separator)
{
    size_t size = 1;
    VEC_EACH (word, words)
        size += strlen(*word) + strlen(separator);
    char *const text = mem_alloc(size, 1);
    char *end = text;
    VEC_EACH (word, words)
        end = stpcpy(stpcpy(end, word == words->items ? "" : separator), *word);
    return text;
}

char *strvec_join_and_free(StrVec *words, const char *separator)
{
    char *const text = strvec_join(words, separator);
    strvec_free(words);
    return text;
}

char *strvec_list_some(const StrVec *words, size_t most)
{
    StrVec listed = {0};
    for (size_t i = 0; i < words->count && i < most; i++)
        strvec_add(&listed, "%s", words->items[i]);
    if (words->count > most)
        strvec_add(&listed, "and %zu more", words->count - most);
    return strvec_join_and_free(&listed, ", ");
}

void strvec_free(StrVec *words)
{
    VEC_EACH (word, words)
        free(*word);
    free(words->items);
    *words = (StrVec){0};
}

int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}
