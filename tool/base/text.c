#include "base/text.h"

#include "base/encoding.h"
#include "base/memory.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#define ELLIPSIS "…"

FILE *text_open(Text *text)
{
    text->stream = open_memstream(&text->bytes, &text->length);
    if (!text->stream)
        mem_exhausted();
    return text->stream;
}

char *text_close(Text *text)
{
    const bool failed = ferror(text->stream);
    if (fclose(text->stream) != 0 || failed)
        mem_exhausted();
    return text->bytes;
}

/* wcwidth needs a UTF-8 locale, and output must not depend on the user's. Loading one reads files,
 * so it is done once. */
static size_t character_width(uint32_t code)
{
    if (code < 0x300 || code == INVALID_CHARACTER)
        return 1;
    static locale_t utf8;
    static bool is_loaded;
    if (!is_loaded)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    is_loaded = true;
    if (!utf8)
        return 1;
    const locale_t previous = uselocale(utf8);
    const int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over one character and returns its width. */
static size_t advance(const char **at)
{
    const Character character = encoding_character(*at);
    *at += character.length;
    return character_width(character.code);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += advance(&text);
    return width;
}

char *text_shorten(const char *text, size_t width)
{
    size_t remaining = text_width(text);
    if (remaining <= width)
        return mem_strdup(text);
    if (width == 0)
        return mem_strdup("");

    const char *head_end = text, *tail = text;
    size_t head_width = 0;
    while (*tail && head_width + 1 + remaining > width) {
        const bool in_head = tail == head_end;
        const size_t step = advance(&tail);
        remaining -= step;
        if (in_head && head_width + step <= (width - 1) / 2) {
            head_width += step;
            head_end = tail;
        }
    }
    return mem_printf("%.*s" ELLIPSIS "%s", (int)(head_end - text), text, tail);
}

char *text_cut(const char *text, size_t width)
{
    if (text_width(text) <= width)
        return mem_strdup(text);
    const char *end = text;
    for (size_t used = 0; *end;) {
        const char *next = end;
        if ((used += advance(&next)) >= width)
            break;
        end = next;
    }
    return mem_printf("%.*s" ELLIPSIS, (int)(end - text), text);
}

/* The length of what starts at `at` and must stay whole: one byte, unless it only looks like a
 * bracket. */
static size_t token_length(const char *at)
{
    static const char *const words[] = {"operator()", "(anonymous namespace)", "->"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (*at == *words[i] && starts_with(at, words[i]))
            return strlen(words[i]);
    if (*at == 'o' && starts_with(at, "operator"))
        return 8 + strspn(at + 8, "<>=-");
    /* The file that follows a name, as in `f(int) (a.c)`. */
    if (*at == ' ' && at[1] == '(' && strcmp(at + 2 + strcspn(at + 2, "()"), ")") == 0)
        return strlen(at);
    return 1;
}

/* Writes `name` with an ellipsis for what lies inside more than `limit` brackets. An opening
 * bracket that starts the name holds its most telling part: `<T as Trait>::f`, `(below main)`. */
static char *collapse(const char *name, int limit)
{
    Text text;
    FILE *const out = text_open(&text);
    int depth = *name == '<' || *name == '(' ? -1 : 0;
    bool elided = false;
    for (const char *at = name; *at;) {
        const size_t length = token_length(at);
        if (length == 1 && (*at == '>' || *at == ')') && depth > 0)
            depth--;
        if (depth <= limit)
            fwrite(at, 1, length, out);
        else if (!elided)
            fputs(ELLIPSIS, out);
        elided = depth > limit;
        if (length == 1 && (*at == '<' || *at == '('))
            depth++;
        at += length;
    }
    return text_close(&text);
}

char *text_abbreviate_name(const char *name, size_t width)
{
    char *candidate = mem_strdup(name);
    for (int limit = 3; limit >= 0 && text_width(candidate) > width; limit--) {
        free(candidate);
        candidate = collapse(name, limit);
    }
    return candidate;
}

char *text_shorten_name(const char *name, size_t width)
{
    char *const abbreviated = text_abbreviate_name(name, width);
    char *const shortened = text_shorten(abbreviated, width);
    free(abbreviated);
    return shortened;
}

/* What follows the name's first module or type, or NULL. */
static const char *after_qualifier(const char *name)
{
    int depth = 0;
    for (const char *at = name; *at; at += token_length(at)) {
        if (token_length(at) == 1 && strchr("<(", *at))
            depth++;
        else if (token_length(at) == 1 && strchr(">)", *at))
            depth--;
        else if (depth == 0 && at[0] == ':' && at[1] == ':' && !strchr("<{", at[2]))
            return at + 2;
    }
    return NULL;
}

char *text_clip_name(const char *name, size_t width)
{
    char *const abbreviated = text_abbreviate_name(name, width);
    const char *start = abbreviated;
    size_t left = text_width(start);
    for (const char *next; left > width && (next = after_qualifier(start));)
        while (start < next)
            left -= advance(&start);
    char *const clipped = text_cut(start, width);
    free(abbreviated);
    return clipped;
}

size_t edit_distance(const char *typed, const char *known)
{
    size_t row[16];
    const size_t length = strnlen(known, COUNT_OF(row) - 1);
    for (size_t i = 0; i < COUNT_OF(row); i++)
        row[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t changed = diagonal + (tolower((unsigned char)*typed) != known[i - 1]);
            const size_t shifted = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
            diagonal = row[i];
            row[i] = changed < shifted ? changed : shifted;
        }
    }
    return row[length];
}
