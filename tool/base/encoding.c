#include "base/encoding.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'
#define NOT_TEXT "this is not text in a known encoding; save it as UTF-8"

enum { LONGEST_CHARACTER = 4, LAST_CODE_POINT = 0x10ffff };

/* Without a mark, UTF-16 shows in the zero half of its first character, which is ASCII. */
static const char *wide_encoding(const char *bytes, size_t size)
{
    if (size < 4)
        return NULL;
    if (memcmp(bytes, "\xff\xfe\0\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0)
        return "UTF-32";
    if (!bytes[0] != !bytes[1])
        return bytes[0] ? "UTF-16LE" : "UTF-16BE";
    return memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0 ? "UTF-16" : NULL;
}

static bool start_converting(Decoder *decoder, const char *encoding, Error *error)
{
    decoder->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder->converter == -1)
        return error_errno(error, "this system cannot convert from %s", encoding);
    decoder->converts = true;
    return true;
}

static bool convert(Decoder *decoder, Bytes *text, size_t start, bool last, Error *error)
{
    Bytes *const raw = &decoder->pending;
    bytes_append(raw, text->items + start, text->count - start);

    size_t room = raw->count * LONGEST_CHARACTER;
    VEC_RESERVE(text, room);
    char *in = raw->items, *out = text->items + start;
    const bool stopped = iconv(decoder->converter, &in, &raw->count, &out, &room) == (size_t)-1;
    if (stopped && (last || errno != EINVAL))
        return error_set(error, NOT_TEXT);
    memmove(raw->items, in, raw->count);
    text->count = (size_t)(out - text->items);
    return true;
}

bool decoder_feed(Decoder *decoder, Bytes *text, size_t start, bool last, Error *error)
{
    const bool first = !decoder->started;
    decoder->started = true;
    const char *const wide = first ? wide_encoding(text->items + start, text->count - start) : NULL;
    if ((wide && !start_converting(decoder, wide, error)) ||
        (decoder->converts && !convert(decoder, text, start, last, error)))
        return false;
    VEC_RESERVE(text, 1);
    const size_t mark = strlen(BYTE_ORDER_MARK);
    while (first && text->count - start >= mark &&
           memcmp(text->items + start, BYTE_ORDER_MARK, mark) == 0) {
        text->count -= mark;
        memmove(text->items + start, text->items + start + mark, text->count - start);
    }
    return true;
}

void decoder_close(Decoder *decoder)
{
    if (decoder->converts)
        iconv_close(decoder->converter);
    free(decoder->pending.items);
}

Character encoding_character(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return (Character){(unsigned char)*text, 1};
    static iconv_t converter; /* opening one takes far longer than a character does */
    if (!converter && (intptr_t)(converter = iconv_open("WCHAR_T", "UTF-8")) == -1)
        mem_exhausted(); /* both are built into the C library */
    uint32_t code;
    char *in = (char *)text, *out = (char *)&code;
    size_t left = strnlen(text, LONGEST_CHARACTER), room = sizeof code;
    iconv(converter, &in, &left, &out, &room);
    if (room || code > LAST_CODE_POINT)
        return (Character){INVALID_CHARACTER, 1};
    return (Character){code, (uint32_t)(in - text)};
}

/* Where a string departs from UTF-8, and whether the rest of it shows that UTF-8 was meant. */
typedef struct {
    const char *invalid; /* the first such byte, or NULL */
    size_t line;         /* of that byte */
    bool has_multibyte;
} Validity;

static Validity validate(const char *text)
{
    Validity validity = {.line = 1};
    for (Character character; *text; text += character.length) {
        character = encoding_character(text);
        validity.has_multibyte |= character.length > 1;
        validity.line += !validity.invalid && *text == '\n';
        if (!validity.invalid && character.code == INVALID_CHARACTER)
            validity.invalid = text;
    }
    return validity;
}

static bool decode_file(Decoder *decoder, Bytes *text, const char *name, Error *error)
{
    const size_t size = text->count;
    if (!decoder_feed(decoder, text, 0, true, error))
        return error_prefix(error, "%s", name);
    if (memchr(text->items, '\0', text->count))
        return error_set(error, "%s: " NOT_TEXT, name);
    text->items[text->count] = '\0';

    const Validity validity = validate(text->items);
    const bool had_mark = text->count != size;
    if (validity.invalid && (validity.has_multibyte || had_mark))
        return error_set(error,
                         "%s:%zu: the byte \\x%02x is not UTF-8, as the rest of the file is; type "
                         "that character again, and save the file as UTF-8",
                         name, validity.line, (unsigned char)*validity.invalid);
    if (validity.invalid && !(start_converting(decoder, "WINDOWS-1252", error) &&
                              convert(decoder, text, 0, true, error)))
        return error_prefix(error, "%s:%zu", name, validity.line);
    text->count -= text->count && text->items[text->count - 1] == DOS_END_OF_FILE;
    text->items[text->count] = '\0';
    return true;
}

char *encoding_decode(const char *name, const char *data, size_t size, Error *error)
{
    Bytes text = {mem_strndup(data, size), size, size + 1};
    Decoder decoder = {0};
    const bool decoded = decode_file(&decoder, &text, name, error);
    decoder_close(&decoder);
    if (decoded)
        return text.items;
    free(text.items);
    return NULL;
}

char *encoding_repair(const char *text)
{
    if (!validate(text).invalid)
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
