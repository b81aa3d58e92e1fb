/* Building, measuring and shortening UTF-8 text. */
#ifndef IRGRIND_BASE_TEXT_H
#define IRGRIND_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* For any char and in any locale, unlike isdigit. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether `text` begins with `prefix`. */
static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether `text` ends with `suffix`. */
static inline bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

/* The length of `prefix` if `text` begins with it, else 0. */
static inline size_t prefix_length(const char *text, const char *prefix)
{
    return starts_with(text, prefix) ? strlen(prefix) : 0;
}

/* Whether the `length` bytes at `text` are `word`. */
static inline bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

/* The fewest edits that turn `typed`, in any case, into `known`: lower case, of at most 15 bytes.
 */
size_t edit_distance(const char *typed, const char *known);

/* A string under construction. It must not move between text_open and text_close. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t length;
} Text;

/* Starts an empty string, and returns the stream that appends to it. */
FILE *text_open(Text *text);

/* Closes the stream and returns the string, to be released with free(). */
char *text_close(Text *text);

/* The terminal columns that `text` takes. It must hold no control characters. */
size_t text_width(const char *text);

/* A new copy of `text` that takes at most `width` columns, with an ellipsis for its middle. */
char *text_shorten(const char *text, size_t width);

/* The same, with an ellipsis for its end. */
char *text_cut(const char *text, size_t width);

/* A new copy of a function's name, without as many levels of template arguments and parameters as
 * it takes to fit `width`, innermost first. It may still be too wide. */
char *text_abbreviate_name(const char *name, size_t width);

/* text_abbreviate_name, then text_shorten. */
char *text_shorten_name(const char *name, size_t width);

/* The same for very little room: the name loses its modules and types, outermost first, and then
 * its end. */
char *text_clip_name(const char *name, size_t width);

#endif
