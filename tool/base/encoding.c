#include "base/encoding.h"

#include "base/text.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

Character encoding_character(const char *text)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const Character invalid = {INVALID_CHARACTER, 1};
    const unsigned char *const bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return invalid;

    const uint32_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return invalid;
    return (Character){code, length};
}

static bool is_utf8(const char *text)
{
    while (*text) {
        const Character character = encoding_character(text);
        if (character.code == INVALID_CHARACTER)
            return false;
        text += character.length;
    }
    return true;
}

/* Without a mark, wide text shows in the zero bytes of its first character, which is ASCII. */
static const char *wide_encoding(const char *data, size_t size)
{
    if (size >= 4 && !data[2] && !data[3] && data[0])
        return "UTF-32LE";
    if (size >= 4 && !data[0] && !data[1])
        return "UTF-32BE";
    if (size >= 2 && (!data[1] || memcmp(data, "\xff\xfe", 2) == 0))
        return "UTF-16LE";
    if (size >= 2 && (!data[0] || memcmp(data, "\xfe\xff", 2) == 0))
        return "UTF-16BE";
    return NULL;
}

/* Returns terminated UTF-8 and updates `size`, or returns NULL if the data is not `encoding`. */
static char *convert(const char *data, size_t *size, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    char *text = mem_alloc(*size + 1, 3);
    char *in = (char *)data, *out = text;
    size_t room = *size * 3;
    if (iconv(converter, &in, size, &out, &room) == (size_t)-1) {
        free(text);
        text = NULL;
    } else {
        *size = (size_t)(out - text);
    }
    iconv_close(converter);
    return text;
}

char *encoding_decode(const char *data, size_t size, Error *error)
{
    const char *const wide = wide_encoding(data, size);
    char *text = wide ? convert(data, &size, wide) : memcpy(mem_alloc(size + 1, 1), data, size);
    if (text && !is_utf8(text)) {
        free(text);
        text = convert(data, &size, "WINDOWS-1252");
    }
    if (!text || strlen(text) != size) {
        free(text);
        error_set(error, "this is not text in a known encoding; save it as UTF-8");
        return NULL;
    }
    if (size && text[size - 1] == '\x1a') /* the end-of-file mark of DOS */
        text[--size] = '\0';
    size_t start = 0;
    while (starts_with(text + start, BYTE_ORDER_MARK))
        start += strlen(BYTE_ORDER_MARK);
    return start ? memmove(text, text + start, size - start + 1) : text;
}

char *encoding_repair(const char *text)
{
    if (is_utf8(text))
        return mem_strdup(text);
    char *const repaired = mem_alloc(strlen(text) + 1, 4);
    for (char *end = repaired; *text;) {
        const Character character = encoding_character(text);
        if (character.code != INVALID_CHARACTER)
            end = mempcpy(end, text, character.length);
        else
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        text += character.length;
    }
    return repaired;
}
