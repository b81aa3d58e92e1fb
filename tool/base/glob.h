/* Name patterns, as the plugin's options take them. */
#ifndef IRGRIND_BASE_GLOB_H
#define IRGRIND_BASE_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* Whether `pattern` matches the whole of `text`. `*` is any run of bytes and `?` any one; brackets
 * and backslashes are ordinary, since C++ names are full of them. */
bool glob_match(const char *pattern, const char *text);

/* Whether one of the `count` patterns does. */
bool glob_match_any(const char *const *patterns, size_t count, const char *text);

/* Whether `pattern` matches some text that starts with `prefix`. */
bool glob_may_match(const char *pattern, const char *prefix);

#endif
